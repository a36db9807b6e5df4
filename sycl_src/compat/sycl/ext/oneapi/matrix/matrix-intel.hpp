// Takes the place of DPC++'s header, for programs that include it directly.
#pragma once

#include <sycl/ext/oneapi/matrix/matrix-unified.hpp>
