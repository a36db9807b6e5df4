// Loads and stores whose arguments mean what they mean in Python. Each asks the rules, and then
// calls the function of the same name in <pyjm/matrix.hpp>. A load that is refused gives zeros,
// since an index may be computed from it.
#pragma once

#include <jit/surface.hpp>
#include <jit/tiles.hpp>

namespace pyjm::jit {

// Calls `move(slot, element)` for each element of this lane that lies inside the surface.
template <int Rows, int Cols, layout Layout, typename T, bool IsBuffer, typename Move>
PYJM_INLINE void for_each_inside(const surface<Layout, T, IsBuffer> &memory, window limits,
                                 bool is_checked, Move &&move) {
  const matrix_view<T> view{memory.base, memory.stride, memory.step};
  values<bool, Rows, Cols>::for_each_slot([&](slot at) PYJM_INLINE_LAMBDA {
    const position in_tile = memory.in_storage(at.row, at.col);
    if (at.exists && (!is_checked || limits.contains(in_tile)))
      move(at, view(limits.row_index + in_tile.row, limits.col_index + in_tile.col));
  });
}

// A mask's elements count as 8-bit integers, and the use matters to no rule of the fallback form.
template <typename T>
constexpr call_form fallback_form(rules::extent shape, bool is_checked, bool is_store) {
  return {detail::element_of<T>(), use::accumulator, shape, is_checked, true, is_store};
}

// Each lane moves its own elements, so any strides will do.
template <typename Held, int Rows, int Cols, layout Layout, typename T, bool IsBuffer>
PYJM_INLINE void load_fallback(values<Held, Rows, Cols> &dest,
                               const surface<Layout, T, IsBuffer> &memory, operand row, operand col,
                               bool checked) {
  dest.set([](slot) PYJM_INLINE_LAMBDA { return Held{}; });
  if (judge(fallback_form<T>({Rows, Cols}, checked, false), memory, row, col).has_error()) return;
  for_each_inside<Rows, Cols>(memory, memory.window_at(row, col), checked,
                              [&](slot at, const T &element) PYJM_INLINE_LAMBDA {
                                dest.held[at.row][at.part] = convert<Held>(element);
                              });
}

template <typename Held, int Rows, int Cols, layout Layout, typename T, bool IsBuffer>
PYJM_INLINE void store_fallback(const values<Held, Rows, Cols> &source,
                                const surface<Layout, T, IsBuffer> &memory, operand row,
                                operand col, bool checked) {
  if (judge(fallback_form<T>({Rows, Cols}, checked, true), memory, row, col).has_error()) return;
  in_program_order([&]() PYJM_INLINE_LAMBDA {
    for_each_inside<Rows, Cols>(memory, memory.window_at(row, col), checked,
                                [&](slot at, T &element)
                                    PYJM_INLINE_LAMBDA { element = convert<T>(source[at]); });
  });
}

// Only an accumulator takes its layout as an argument.
template <use Use, typename Surface, typename Call> PYJM_INLINE void with_layout(Call &&call) {
  if constexpr (Use == use::accumulator) call(Surface::stored);
  else call();
}

// After these two warnings, Intel's compiler does lose columns: see docs/compiler-faults.md. So the
// access is made by elements, as the tile calls make it.
inline constexpr bool mends_clipping =
    PYJM_JIT_CHECKS && !PYJM_PORTABLE && rules::has_block_io(config::engine);

constexpr bool is_clipped(rules::rule_set broken) {
  return broken.has(rules::rule::clipping) || broken.has(rules::rule::single_row_alignment);
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Surface>
PYJM_INLINE void joint_matrix_load(tile<T, Use, Rows, Cols, Layout> &dest, const Surface &memory,
                                   operand row, operand col) {
  const auto broken = judge({detail::element_of<T>(), Use, {Rows, Cols}, false}, memory, row, col);
  if (broken.has_error()) return joint_matrix_fill(this_sub_group(), dest, 0);
  if constexpr (mends_clipping) {
    if (is_clipped(broken)) {
      values<element_t<T>, Rows, Cols> whole;
      load_fallback(whole, memory, row, col, false);
      return set_through_memory(dest, [&](slot at) PYJM_INLINE_LAMBDA { return whole[at]; });
    }
  }
  const window at = memory.window_at(row, col);
  with_layout<Use, Surface>([&](auto... given) PYJM_INLINE_LAMBDA {
    pyjm::joint_matrix_load(this_sub_group(), dest, global_pointer(memory.base), at.row_index,
                            at.col_index, memory.stride, given...);
  });
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Surface>
PYJM_INLINE void joint_matrix_store(const tile<T, Use, Rows, Cols, Layout> &source,
                                    const Surface &memory, operand row, operand col) {
  const auto broken = judge({detail::element_of<T>(), Use, {Rows, Cols}, false}, memory, row, col);
  if (broken.has_error()) return;
  if constexpr (mends_clipping)
    if (is_clipped(broken))
      return store_fallback(unpack_through_memory(source), memory, row, col, false);
  const window at = memory.window_at(row, col);
  in_program_order([&]() PYJM_INLINE_LAMBDA {
    with_layout<Use, Surface>([&](auto... given) PYJM_INLINE_LAMBDA {
      pyjm::joint_matrix_store(this_sub_group(), source, global_pointer(memory.base), at.row_index,
                               at.col_index, memory.stride, given...);
    });
  });
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Surface>
PYJM_INLINE void joint_matrix_load_checked(tile<T, Use, Rows, Cols, Layout> &dest,
                                           const Surface &memory, operand row, operand col) {
  if (judge({detail::element_of<T>(), Use, {Rows, Cols}, true}, memory, row, col).has_error())
    return joint_matrix_fill(this_sub_group(), dest, 0);
  const window at = memory.window_at(row, col);
  with_layout<Use, Surface>([&](auto... given) PYJM_INLINE_LAMBDA {
    pyjm::joint_matrix_load_checked(this_sub_group(), dest, global_pointer(memory.base),
                                    memory.stride, given..., at.height, at.width, at.row_index,
                                    at.col_index);
  });
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Surface>
PYJM_INLINE void joint_matrix_store_checked(const tile<T, Use, Rows, Cols, Layout> &source,
                                            const Surface &memory, operand row, operand col) {
  if (judge({detail::element_of<T>(), Use, {Rows, Cols}, true}, memory, row, col).has_error())
    return;
  const window at = memory.window_at(row, col);
  in_program_order([&]() PYJM_INLINE_LAMBDA {
    with_layout<Use, Surface>([&](auto... given) PYJM_INLINE_LAMBDA {
      pyjm::joint_matrix_store_checked(this_sub_group(), source, global_pointer(memory.base),
                                       memory.stride, given..., at.height, at.width, at.row_index,
                                       at.col_index);
    });
  });
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Value>
PYJM_INLINE void joint_matrix_fill_checked(tile<T, Use, Rows, Cols, Layout> &dest, Value value,
                                           operand height, operand width, operand row,
                                           operand col) {
  // Only the window is judged. A fill touches no memory, so it may go ahead in any case.
  const surface<layout::row_major, T> limits{nullptr, 1, 1, height.value, width.value};
  judge(fallback_form<T>({Rows, Cols}, true, false), limits, row, col);
  pyjm::joint_matrix_fill_checked(this_sub_group(), dest, value, height.value, width.value,
                                  row.value, col.value);
}

} // namespace pyjm::jit
