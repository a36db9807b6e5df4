// DPC++'s own header, followed by the offset overloads: a source file needs no new #include.
#pragma once

#include_next <sycl/ext/oneapi/matrix/matrix.hpp>

#include <pyjm/offset_overloads.hpp>
