// An array as the memory of a load or a store, and the verdict of the rules on such an access.
#pragma once

#include <jit/array.hpp>
#include <pyjm/address.hpp>
#include <pyjm/rules/access.hpp>

namespace pyjm::jit {

inline constexpr int64_t unknown = -1;

// A matrix takes logical indices and extents, as a 2-D array does in Python. A 1-D buffer takes
// storage coordinates, as C++ does.
template <layout Layout, typename T, bool IsBuffer = false> struct surface {
  static constexpr layout stored = Layout;
  T *base;
  int64_t stride;           // between stored rows
  int64_t step;             // within a stored row; only the fallback form takes any but 1
  int64_t rows, cols;       // a buffer has them only in the checked form
  int64_t length = unknown; // of a buffer

  // Where an element of a tile lies, from the tile's corner.
  static PYJM_INLINE position in_storage(std::size_t row, std::size_t col) {
    if constexpr (Layout == layout::row_major) return {row, col}; // also for a mask's type
    else return storage_position<Layout, T>(row, col);
  }

  PYJM_INLINE window window_at(operand row, operand col) const {
    if constexpr (IsBuffer) return {bits_of(rows), bits_of(cols), bits_of(row), bits_of(col)};
    const position end = in_storage(rows + (-rows & (per_word - 1)), cols);
    const position start = in_storage(row.value, col.value);
    return {end.row, end.col, start.row, start.col};
  }

  // The first `height` rows and `width` columns. If a matrix has no such, the result is empty.
  PYJM_INLINE surface within(operand height, operand width) const {
    const bool exists =
        IsBuffer ||
        (require(height.value <= rows && width.value <= cols, fault::window_beyond_matrix,
                 height.line, height.value, width.value, rows, cols) &&
         require(height.value % per_word == 0 || height.value == rows, fault::inside_packed_word,
                 height.line, height.value, per_word));
    return {base, stride, step, exists ? height.value : 0, width.value, length};
  }

  PYJM_INLINE bool has_unit_step() const {
    const int64_t row_length = IsBuffer ? length : Layout == layout::col_major ? rows : cols;
    return step == 1 || row_length <= 1;
  }

private:
  // How many logical rows share a stored one.
  static constexpr int64_t per_word = Layout == layout::ext_intel_packed ? 4 / sizeof(T) : 1;
};

template <typename T> PYJM_INLINE surface<layout::row_major, T> row_major(const array<T, 2> &x) {
  const int64_t rows = x.shape[0], cols = x.shape[1];
  // NumPy gives a single row any stride, even 0.
  const int64_t stride = rows > 1 || x.strides[0] > cols ? x.strides[0] : cols;
  return {x.base, stride, x.strides[1], rows, cols};
}

template <typename T> PYJM_INLINE surface<layout::col_major, T> col_major(const array<T, 2> &x) {
  const auto transposed = row_major(x.transposed());
  return {x.base, transposed.stride, transposed.step, x.shape[0], x.shape[1]};
}

// The host passes a Packed with its logical shape, and the strides of its storage.
template <typename T>
PYJM_INLINE surface<layout::ext_intel_packed, T> packed(const array<T, 2> &x) {
  return {x.base, x.strides[0], 1, x.shape[0], x.shape[1]};
}

template <layout Layout, typename T>
PYJM_INLINE surface<Layout, T, true> strided(const array<T, 1> &buffer, integer stride) {
  return {buffer.base, stride.value, buffer.strides[0], unknown, unknown, buffer.shape[0]};
}

// What is known of an access when the kernel is compiled.
struct call_form {
  rules::element type;
  use tile_use;
  rules::extent shape;
  bool is_checked;
  bool is_fallback = false, is_store = false;
};

// The rules that the access breaks. They are noted, as a fault or as a warning.
template <layout Layout, typename T, bool IsBuffer>
PYJM_INLINE rules::rule_set judge(call_form form, const surface<Layout, T, IsBuffer> &memory,
                                  operand row, operand col) {
  using rules::rule;
  if constexpr (!PYJM_JIT_CHECKS) return {};
  const window at = memory.window_at(row, col);
  const auto known = [](std::size_t value) { return std::optional(static_cast<int64_t>(value)); };
  rules::access call{form.type,
                     memory.stride,
                     reinterpret_cast<std::uintptr_t>(memory.base),
                     static_cast<rules::tile_layout>(Layout),
                     form.is_checked,
                     static_cast<rules::tile_use>(form.tile_use),
                     form.shape,
                     known(at.row_index),
                     known(at.col_index)};
  if (form.is_checked || !IsBuffer) call.height = known(at.height), call.width = known(at.width);
  if (IsBuffer) call.capacity = known(memory.length);
  rules::rule_set broken = rules::evaluate_memory(config::engine, call).broken;

  if (form.is_fallback) { // moving single elements, it need only stay in bounds
    rules::rule_set applying;
    applying.add(rule::bounds);
    applying.add(rule::column_alignment, Layout == layout::ext_intel_packed);
    applying.add(rule::stride_min, IsBuffer && (form.is_store || memory.stride < 0));
    broken.bits &= applying.bits;
  }
  if ((IsBuffer || !form.is_fallback) && !memory.has_unit_step()) {
    broken = {};
    broken.add(rule::unit_stride);
  }
  if (__builtin_expect(!broken.empty(), false))
    record(broken.has_error() ? fault::broken_rules : fault::warning, row.line, broken.bits,
           int64_t(call.address), call.stride, *call.row_index, *call.col_index, int64_t(at.height),
           int64_t(at.width), memory.length);
  return broken;
}

} // namespace pyjm::jit
