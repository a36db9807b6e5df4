// What most kernels include, so that they can share a build.
#pragma once

#include <suite/access.hpp>
#include <suite/elementwise.hpp>
#include <suite/fallback.hpp>
#include <suite/mad.hpp>
