// What each architecture allows a joint_matrix call to do. Everything here is constexpr and free of
// SYCL, so the same code serves static_assert, device-side checks and Python.
#pragma once

#include <pyjm/rules/access.hpp>
#include <pyjm/rules/combinations.hpp>
#include <pyjm/rules/elements.hpp>
#include <pyjm/rules/profiles.hpp>
#include <pyjm/rules/rule.hpp>
