// What most kernels include, so that they can share a build.
#pragma once

#include <suite/access.hpp>
#include <suite/fallback.hpp>
