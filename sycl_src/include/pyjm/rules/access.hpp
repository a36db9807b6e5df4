// The rules: their names, their severities, and the conditions that a load or a store must meet.
// A stride is judged in `judge_stride`, and against the hardware's limits in `judge_block_io`.
//
// To add a rule, add a row to PYJM_DETAIL_RULES and call `result.judge` in one of the `judge_`
// functions. Its message and its fix go in pyjm/_rules/wording.py.
//
// No rule multiplies its inputs and then compares: limits are divided instead, and residues are
// taken first. So no product can overflow into a legal value.
#pragma once

#include <pyjm/rules/combinations.hpp>

#include <cstdint>
#include <iterator>
#include <optional>

namespace pyjm::rules {

// Each row has the enumerator of `rule`, the name in findings, and the severity. An enumerator's
// value is public, so a new row goes at the end.
//
// Some rules need more than a call's arguments. pyjm/_arrays judges unit-stride, and gaps.hpp knows
// the compiler's gaps. The device judges the others, in the folder checks.
// clang-format off
#define PYJM_DETAIL_RULES(ROW)                                                                     \
  ROW(combination,             "combination",             error)                                   \
  ROW(stride_multiple,         "stride-multiple",         error)                                   \
  ROW(stride_max,              "stride-max",              unsafe)                                  \
  ROW(stride_min,              "stride-min",              unsafe)                                  \
  ROW(unit_stride,             "unit-stride",             error)                                   \
  ROW(base_alignment,          "base-alignment",          error)                                   \
  ROW(column_alignment,        "column-alignment",        error)                                   \
  ROW(width_multiple,          "width-multiple",          error)                                   \
  ROW(bounds,                  "bounds",                  unsafe)                                  \
  ROW(sub_group_size,          "sub-group-size",          unsafe)                                  \
  ROW(divergent_arguments,     "divergent-arguments",     unsafe)                                  \
  ROW(row_alignment,           "row-alignment",           warning)                                 \
  ROW(pitch_multiple,          "pitch-multiple",          block_io_warning)                        \
  ROW(narrow_surface,          "narrow-surface",          block_io_warning)                        \
  ROW(tall_surface,            "tall-surface",            block_io_warning)                        \
  ROW(clipping,                "clipping",                block_io_warning)                        \
  ROW(checked_base_alignment,  "checked-base-alignment",  block_io_warning)                        \
  ROW(single_row_alignment,    "single-row-alignment",    block_io_warning)                        \
  ROW(checked_height_multiple, "checked-height-multiple", block_io_warning)                        \
  ROW(row_overrun,             "row-overrun",             warning)                                 \
  ROW(compiler_gap,            "compiler-gap",            warning)                                 \
  ROW(stride_mismatch,         "stride-mismatch",         warning)                                 \
  ROW(layout_mismatch,         "layout-mismatch",         warning)                                 \
  ROW(unset_tile,              "unset-tile",              wrong_result)                            \
  ROW(missing_barrier,         "missing-barrier",         wrong_result)
// clang-format on

#define PYJM_DETAIL_ENUMERATOR(enumerator, ...) enumerator,
enum class rule : std::uint8_t { PYJM_DETAIL_RULES(PYJM_DETAIL_ENUMERATOR) };
#undef PYJM_DETAIL_ENUMERATOR

namespace detail {

enum class severity : std::uint8_t {
  error,            // the specification forbids it, or it cannot give a right result
  unsafe,           // an error after which even the portable back end must skip the call
  wrong_result,     // an error that spoils the result, but that any back end can carry out
  warning,          // legal, but probably a mistake, or known to trouble hardware or its compiler
  block_io_warning, // a warning about 2D block IO, which never addresses local memory
};

struct rule_row {
  rule which;
  severity level;
};

#define PYJM_DETAIL_ROW(enumerator, name, level) {rule::enumerator, severity::level},
inline constexpr rule_row rule_rows[] = {PYJM_DETAIL_RULES(PYJM_DETAIL_ROW)};
#undef PYJM_DETAIL_ROW

constexpr std::uint32_t bits_with(severity level) {
  std::uint32_t bits = 0;
  for (const rule_row &row : rule_rows)
    if (row.level == level) bits |= 1U << static_cast<int>(row.which);
  return bits;
}

// These are constants so that a device tests a severity with one instruction.
inline constexpr std::uint32_t unsafe_bits = bits_with(severity::unsafe);
inline constexpr std::uint32_t undefined_bits = bits_with(severity::error) | unsafe_bits;
inline constexpr std::uint32_t error_bits = undefined_bits | bits_with(severity::wrong_result);
inline constexpr std::uint32_t block_io_warning_bits = bits_with(severity::block_io_warning);

} // namespace detail

inline constexpr int rule_count = static_cast<int>(std::size(detail::rule_rows));

constexpr const char *name_of(rule which) {
#define PYJM_DETAIL_CASE(enumerator, name, level)                                                  \
  case rule::enumerator: return name;
  switch (which) { PYJM_DETAIL_RULES(PYJM_DETAIL_CASE) }
#undef PYJM_DETAIL_CASE
  return "";
}

struct rule_set {
  std::uint32_t bits = 0;
  static_assert(rule_count <= 32, "a rule_set has one bit for each rule");

  constexpr void add(rule which, bool condition = true) {
    bits |= static_cast<std::uint32_t>(condition) << static_cast<int>(which);
  }
  constexpr bool has(rule which) const { return ((bits >> static_cast<int>(which)) & 1U) != 0; }
  constexpr bool empty() const { return bits == 0; }
  constexpr bool has_error() const { return (bits & detail::error_bits) != 0; }
};

constexpr bool is_error(rule which) {
  return rule_set{detail::error_bits}.has(which);
}

struct verdict {
  rule_set broken;
  rule_set unchecked; // they apply, but an input was missing

  constexpr bool ok() const { return !broken.has_error(); }

  // `decidable` is whether the call gave every input that the condition `holds` needs.
  constexpr void judge(rule which, bool decidable, bool holds) {
    broken.add(which, decidable && !holds);
    unchecked.add(which, !decidable);
  }
};

// The specification's limits, in bytes.
inline constexpr std::int64_t stride_multiple_bytes = 8;
inline constexpr std::int64_t max_stride_bytes = std::int64_t{1} << 24;
inline constexpr std::int64_t base_alignment_bytes = 4;
inline constexpr std::int64_t nvidia_stride_multiple_bytes = 16;

// Indices reach SPIR-V as int32, and height and width as uint32.
inline constexpr std::int64_t max_index = (std::int64_t{1} << 31) - 1;
inline constexpr std::int64_t max_extent = (std::int64_t{1} << 32) - 1;

// The limits of 2D block IO, which are stricter than the specification.
inline constexpr std::int64_t pitch_multiple_bytes = 16;
inline constexpr std::int64_t surface_alignment_bytes = 64;
inline constexpr std::int64_t min_surface_width_bytes = 64;
inline constexpr std::int64_t max_surface_height = std::int64_t{1} << 24;

// A call's arguments as C++ passes them: in elements and storage coordinates. An access without
// indices is the regular form.
struct access {
  element type{};
  std::int64_t stride = 0;
  std::uint64_t address = 0; // of the pointer argument, in bytes
  tile_layout layout = tile_layout::row_major;
  bool checked = false;
  std::optional<tile_use> use{};
  std::optional<extent> shape{}; // the tile's logical rows and columns
  std::optional<std::int64_t> row_index{}, col_index{};
  std::optional<std::int64_t> height{}, width{};
  std::optional<std::int64_t> capacity{}; // elements from the pointer to its allocation's end
};

// What `stride * sizeof(T)` must be a multiple of.
constexpr std::int64_t required_stride_multiple(engine unit, element type) {
  if (has_block_io(unit)) return stride_multiple_bytes;
  const bool half_or_float =
      type == element::fp16 || type == element::fp32 || type == element::tf32;
  return is_nvidia(unit) && half_or_float ? nvidia_stride_multiple_bytes : size_of(type);
}

// What the pointer must be a multiple of, in bytes.
constexpr std::int64_t required_base_alignment(engine unit, element type) {
  return has_block_io(unit) && size_of(type) < base_alignment_bytes ? base_alignment_bytes
                                                                    : size_of(type);
}

// A stride of this many bytes' multiple breaks no rule and draws no warning.
constexpr std::int64_t preferred_stride_multiple(engine unit) {
  return is_nvidia(unit) ? nvidia_stride_multiple_bytes : surface_alignment_bytes;
}

// Where the tile's first element lies within its 64-byte line.
constexpr std::int64_t line_offset(const access &call) {
  const std::uint64_t elements =
      static_cast<std::uint64_t>(call.row_index.value_or(0)) * call.stride +
      call.col_index.value_or(0);
  return static_cast<std::int64_t>((call.address + elements * size_of(call.type)) %
                                   surface_alignment_bytes);
}

namespace detail {

// `modulus` is a power of two, so wrapping modulo 2^64 keeps the residue.
constexpr std::int64_t byte_residue(std::int64_t count, element type, std::int64_t modulus) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(count) * size_of(type) % modulus);
}

constexpr bool is_within(std::optional<std::int64_t> value, std::int64_t low, std::int64_t high) {
  return !value.has_value() || (*value >= low && *value <= high);
}

// Whether storage rows [0, end.rows) x columns [0, end.cols) fit in `capacity` elements.
constexpr bool fits(extent end, std::int64_t stride, std::int64_t capacity) {
  if (end.cols > capacity) return false;
  if (end.rows <= 1 || stride <= 0) return true;
  // Rows are below 2^32, so the product is safe, and far cheaper on a device than a division.
  if (stride <= max_index) return (end.rows - 1) * stride <= capacity - end.cols;
  return stride <= (capacity - end.cols) / (end.rows - 1);
}

// The storage row and column after the last that a call touches, or 0 and 0 if it touches nothing.
constexpr extent reach(const access &call, extent tile) {
  const extent start{call.row_index.value_or(0), call.col_index.value_or(0)};
  const extent end{start.rows + tile.rows, start.cols + tile.cols};
  if (!call.checked) return end;
  const extent limit{call.height.value_or(end.rows), call.width.value_or(end.cols)};
  if (start.rows >= limit.rows || start.cols >= limit.cols) return {};
  return {end.rows < limit.rows ? end.rows : limit.rows,
          end.cols < limit.cols ? end.cols : limit.cols};
}

constexpr bool is_in_bounds(const access &call, extent tile) {
  if (!is_within(call.row_index, 0, max_index) || !is_within(call.col_index, 0, max_index) ||
      !is_within(call.height, 1, max_extent) || !is_within(call.width, 1, max_extent))
    return false;
  const extent end = reach(call, tile);
  return end.rows <= call.height.value_or(end.rows) && end.cols <= call.width.value_or(end.cols) &&
         (!call.capacity.has_value() || fits(end, call.stride, *call.capacity));
}

// Intel's compiler gives a regular access a surface that starts on the line before the tile and is
// one stride wide. A wide tile is moved in pieces, each with a surface of its own.
constexpr bool is_clipped(const access &call, extent tile) {
  const int size = size_of(call.type);
  const bool in_half_lines = call.use == tile_use::a && tile.rows == 32 && tile.cols == 32;
  const std::int64_t lead = line_offset(call) % (surface_alignment_bytes / (in_half_lines ? 2 : 1));
  const std::int64_t row_bytes = tile.cols * size;
  const std::int64_t piece =
      row_bytes < surface_alignment_bytes ? row_bytes : surface_alignment_bytes;
  return lead + piece > call.stride * size;
}

// In these functions, `tile` is the tile's extent in storage, or 1x1 if the call has no shape.
constexpr void judge_stride(verdict &result, engine unit, const access &call, extent tile) {
  // A checked tile may be wider than its matrix: only the matrix's rows must not overlap.
  const std::int64_t width = call.width.value_or(1);
  const std::int64_t row_length = call.checked || width > tile.cols ? width : tile.cols;
  const bool rows_apart = call.stride >= 1 && call.stride >= row_length;
  const bool knows_row_length = call.checked ? call.width.has_value() : call.shape.has_value();
  result.judge(rule::stride_min, knows_row_length || !rows_apart, rows_apart);

  const std::int64_t multiple = required_stride_multiple(unit, call.type);
  result.judge(rule::stride_multiple, true, byte_residue(call.stride, call.type, multiple) == 0);

  if (has_block_io(unit))
    result.judge(rule::stride_max, true, call.stride <= max_stride_bytes / size_of(call.type));
}

constexpr void judge_alignment(verdict &result, engine unit, const access &call) {
  result.judge(rule::base_alignment, true,
               call.address % required_base_alignment(unit, call.type) == 0);

  // The other rules keep 8- and 16-bit elements in whole 32-bit words.
  const int step = elements_per_word(call.type);
  if (step == 1) return;
  // No engine can start a packed tile in the middle of a word.
  if (has_block_io(unit) || call.layout == tile_layout::packed)
    result.judge(rule::column_alignment, call.col_index.has_value(),
                 call.col_index.value_or(0) % step == 0);
  if (!has_block_io(unit)) return;
  result.judge(rule::row_alignment, call.row_index.has_value(),
               call.row_index.value_or(0) % step == 0);
  if (call.checked)
    result.judge(rule::width_multiple, call.width.has_value(), call.width.value_or(0) % step == 0);
}

constexpr void judge_bounds(verdict &result, const access &call, extent tile) {
  const bool in_bounds = is_in_bounds(call, tile);
  const bool knows_limits =
      call.capacity.has_value() || (call.height.has_value() && call.width.has_value());
  const bool knows_reach = call.shape.has_value() || call.checked;
  result.judge(rule::bounds, (knows_limits && knows_reach) || !in_bounds, in_bounds);
}

// This comes after `judge_stride` and `judge_bounds`, whose errors would say more. A `col_index`
// beyond the stride is an offset into flat memory, and no column.
constexpr void judge_row_end(verdict &result, const access &call, extent tile) {
  if (call.checked || result.broken.has(rule::stride_min) || result.broken.has(rule::bounds))
    return;
  const extent end = reach(call, tile);
  result.broken.add(rule::row_overrun, end.rows > 1 && end.cols > call.stride &&
                                           call.col_index.value_or(0) < call.stride);
}

// The limits of 2D block IO. This comes after `judge_stride`, whose result it reads.
constexpr void judge_block_io(verdict &result, const access &call, extent tile) {
  const int size = size_of(call.type);
  // A stride that is already an error would only draw the same advice again.
  const bool legal_stride = !result.broken.has(rule::stride_multiple) &&
                            !result.broken.has(rule::stride_min) &&
                            !result.broken.has(rule::stride_max);
  if (!legal_stride) return;
  result.judge(rule::pitch_multiple, true,
               byte_residue(call.stride, call.type, pitch_multiple_bytes) == 0);
  const std::int64_t surface_width = call.checked ? call.width.value_or(call.stride) : call.stride;
  result.judge(rule::narrow_surface, true, surface_width >= min_surface_width_bytes / size);
  if (call.checked) {
    result.judge(rule::checked_base_alignment, true, call.address % surface_alignment_bytes == 0);
    result.judge(rule::tall_surface, call.height.has_value(),
                 call.height.value_or(0) <= max_surface_height);
    // Such a load packs rows into words as it reads them.
    const int step = elements_per_word(call.type);
    if (call.use == tile_use::b && call.layout == tile_layout::row_major && step > 1)
      result.judge(rule::checked_height_multiple, call.height.has_value(),
                   call.height.value_or(0) % step == 0);
  } else if (call.use == tile_use::accumulator && tile.rows == 1 && tile.cols == 64) {
    result.judge(rule::single_row_alignment, true, line_offset(call) == 0);
  } else {
    result.judge(rule::clipping, call.shape.has_value(), !is_clipped(call, tile));
  }
}

} // namespace detail

// Every rule but `combination`, which a kernel knows at compile time.
constexpr verdict evaluate_memory(engine unit, const access &call) {
  const extent tile =
      call.shape.has_value() ? to_storage(*call.shape, call.layout, call.type) : extent{1, 1};
  verdict result;
  detail::judge_stride(result, unit, call, tile);
  detail::judge_alignment(result, unit, call);
  detail::judge_bounds(result, call, tile);
  detail::judge_row_end(result, call, tile);
  if (has_block_io(unit)) detail::judge_block_io(result, call, tile);
  return result;
}

// Whether the engine has this tile, layout and form, in any use that `call` leaves open.
constexpr bool is_available(engine unit, const access &call) {
  if (call.checked && !has_block_io(unit)) return false;
  const bool whole_words = call.layout != tile_layout::packed || !call.shape.has_value() ||
                           call.shape->rows % elements_per_word(call.type) == 0;
  for (const tile_use use : {tile_use::a, tile_use::b, tile_use::accumulator}) {
    if (use != call.use.value_or(use) || !has_layout(unit, use, call.type, call.layout)) continue;
    if (call.shape.has_value() ? has_tile(unit, use, call.type, *call.shape)
                               : has_type(unit, use, call.type))
      return whole_words;
  }
  return false;
}

constexpr verdict evaluate(engine unit, access call) {
  const bool available = is_available(unit, call);
  const bool described = call.use.has_value() && call.shape.has_value();
  // A shape that no engine has can be anything, and the other rules would overflow on it.
  constexpr std::int64_t largest_side = 1 << 16;
  if (call.shape.has_value() && !(detail::is_within(call.shape->rows, 1, largest_side) &&
                                  detail::is_within(call.shape->cols, 1, largest_side)))
    call.shape = std::optional<extent>{};
  verdict result = evaluate_memory(unit, call);
  result.judge(rule::combination, described || !available, available);
  return result;
}

} // namespace pyjm::rules
