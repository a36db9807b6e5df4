// The portable back end: a tile is spread over the lanes of a sub-group, on any SYCL device.
#pragma once

#include <pyjm/backend/portable/elementwise.hpp>
#include <pyjm/backend/portable/mad.hpp>
#include <pyjm/backend/portable/memory.hpp>

namespace pyjm::detail {

namespace backend = portable;

namespace portable {
inline constexpr bool uses_compiler_offset_overloads = false;
template <typename Tile> inline constexpr bool must_stay_a_variable = false;
} // namespace portable

} // namespace pyjm::detail
