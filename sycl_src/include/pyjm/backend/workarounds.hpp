// The native back end as users call it. The calls that Intel's compiler is known to get wrong are
// replaced here, and all others go on to native.hpp. docs/compiler-faults.md describes each fault.
#pragma once

#include <pyjm/backend/native.hpp>
#include <pyjm/backend/native_slots.hpp>
#include <pyjm/tile/convert.hpp>

// 0: every call goes to DPC++ as it is, right or wrong. This is for judging a compiler.
#ifndef PYJM_WORKAROUNDS
#define PYJM_WORKAROUNDS 1
#endif

namespace pyjm::detail {
namespace workarounds {

// A name that is declared below hides every overload of it in `native`.
using namespace native;

template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value) {
  native::fill(group, tile, value);
}

// The compiler's checked fill takes an address for a 16-bit value, and leaves most of an 8-bit tile
// unwritten. Its plain fill and its apply are right.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Value>
PYJM_INLINE void fill(Group group, oneapi::joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                      Value value, window limits) {
  require_checked_forms<std::remove_reference_t<decltype(tile)>>();
  native::fill(group, tile, value);
  std::uint32_t slot = 0;
  native::apply(group, tile, [&](Value &element) PYJM_INLINE_LAMBDA {
    const position at = slots<T, Use, Rows, Cols>::element_in(group, slot++);
    element = limits.contains(at) ? value : convert<Value>(0);
  });
}

} // namespace workarounds

#if PYJM_WORKAROUNDS
namespace backend = workarounds;
#else
namespace backend = native;
#endif

} // namespace pyjm::detail
