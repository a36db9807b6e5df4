// All that the source of a @pyjm.jit kernel uses, beside <pyjm/matrix.hpp>.
#pragma once

#include <jit/access.hpp>
#include <jit/array.hpp>
#include <jit/integer.hpp>
#include <jit/tiles.hpp>
#include <jit/ufuncs.hpp>
#include <jit/values.hpp>
