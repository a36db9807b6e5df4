// `rule`, `rule_set` and `verdict`. They are defined in access.hpp, so that a rule's name, its
// severity and its condition stand in one file.
#pragma once

#include <pyjm/rules/access.hpp>
