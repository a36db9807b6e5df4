// Python's integers, as far as 64 bits go. With checks on, a result that needs more is a fault.
//
// Nothing here calls one of SYCL's built-in functions. A CPU's compiler takes their results to
// differ between lanes, and then masks every load and store that follows, which takes it minutes.
#pragma once

#include <jit/faults.hpp>

#include <sycl/group_algorithm.hpp>

#include <limits>
#include <type_traits>

namespace pyjm::jit {

inline constexpr int64_t smallest_integer = std::numeric_limits<int64_t>::min();
inline constexpr int64_t largest_integer = std::numeric_limits<int64_t>::max();

// NOLINTBEGIN(misc-explicit-constructor): generated code mixes these with literals
struct integer {
  int64_t value;

  constexpr integer(int64_t given = 0) : value(given) {}
  template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  constexpr explicit operator T() const {
    return static_cast<T>(value);
  }
};

// An integer with the line that uses it. An operator can have no default argument for that line,
// but the constructor of its parameter can.
struct operand {
  int64_t value;
  int line;

  constexpr operand(int64_t given, int at = __builtin_LINE()) : value(given), line(at) {}
  constexpr operand(integer given, int at = __builtin_LINE()) : value(given.value), line(at) {}
};
// NOLINTEND(misc-explicit-constructor)

constexpr std::uint64_t bits_of(operand x) {
  return static_cast<std::uint64_t>(x.value);
}

constexpr std::uint64_t magnitude(operand x) {
  return x.value < 0 ? -bits_of(x) : bits_of(x);
}

PYJM_INLINE integer unless_overflown(bool fits, int64_t result, int line) {
  return require(fits, fault::overflow, line) ? result : 0;
}

// Without checks these are C++'s own signed operations, which a compiler optimises best.
PYJM_INLINE integer operator+(operand a, operand b) {
  if constexpr (!PYJM_JIT_CHECKS) return a.value + b.value;
  const auto sum = static_cast<int64_t>(bits_of(a) + bits_of(b));
  return unless_overflown(((a.value ^ sum) & (b.value ^ sum)) >= 0, sum, a.line);
}

PYJM_INLINE integer operator-(operand a, operand b) {
  if constexpr (!PYJM_JIT_CHECKS) return a.value - b.value;
  const auto difference = static_cast<int64_t>(bits_of(a) - bits_of(b));
  return unless_overflown(((a.value ^ b.value) & (a.value ^ difference)) >= 0, difference, a.line);
}

PYJM_INLINE integer operator*(operand a, operand b) {
  if constexpr (!PYJM_JIT_CHECKS) return a.value * b.value;
  const auto product = static_cast<int64_t>(bits_of(a) * bits_of(b));
  // The usual test, product / b == a, becomes an LLVM intrinsic that SPIR-V lacks.
  const std::uint64_t limit = bits_of(largest_integer) + ((a.value < 0) != (b.value < 0) ? 1 : 0);
  const bool fits = b.value == 0 || magnitude(a) <= limit / magnitude(b);
  return unless_overflown(fits, product, a.line);
}

PYJM_INLINE integer operator-(operand x) {
  return operand(0, x.line) - x;
}

// clang-format off
constexpr integer operator~(operand x) { return ~x.value; }
constexpr integer operator&(operand a, operand b) { return a.value & b.value; }
constexpr integer operator|(operand a, operand b) { return a.value | b.value; }
constexpr integer operator^(operand a, operand b) { return a.value ^ b.value; }
constexpr bool operator==(operand a, operand b) { return a.value == b.value; }
constexpr bool operator!=(operand a, operand b) { return a.value != b.value; }
constexpr bool operator<(operand a, operand b) { return a.value < b.value; }
constexpr bool operator<=(operand a, operand b) { return a.value <= b.value; }
constexpr bool operator>(operand a, operand b) { return a.value > b.value; }
constexpr bool operator>=(operand a, operand b) { return a.value >= b.value; }
constexpr integer minimum(operand a, operand b) { return b.value < a.value ? b.value : a.value; }
constexpr integer maximum(operand a, operand b) { return b.value > a.value ? b.value : a.value; }
// clang-format on

PYJM_INLINE integer absolute(operand x) {
  return x.value < 0 ? -x : integer(x.value);
}

// Rounds down, where C++ rounds towards zero.
PYJM_INLINE integer floor_divide(operand a, operand b) {
  require(b.value != 0, fault::zero_division, a.line);
  if (b.value == 0) return 0;
  if (b.value == -1) return -a;
  const bool was_rounded_up = a.value % b.value != 0 && (a.value < 0) != (b.value < 0);
  return a.value / b.value - (was_rounded_up ? 1 : 0);
}

// Has the sign of `b`, where C++'s has that of `a`.
PYJM_INLINE integer modulo(operand a, operand b) {
  require(b.value != 0, fault::zero_division, a.line);
  if (b.value == 0 || b.value == -1) return 0;
  const int64_t rest = a.value % b.value;
  return rest != 0 && (rest < 0) != (b.value < 0) ? rest + b.value : rest;
}

PYJM_INLINE integer right_shift(operand x, operand count) {
  if (!require(count.value >= 0, fault::negative_count, x.line, count.value)) return 0;
  return x.value >> (count.value < 63 ? count.value : 63);
}

PYJM_INLINE integer left_shift(operand x, operand count) {
  if (!require(count.value >= 0, fault::negative_count, x.line, count.value)) return 0;
  const auto shifted = static_cast<int64_t>(count.value < 64 ? bits_of(x) << count.value : 0);
  return unless_overflown(right_shift(shifted, count) == x, shifted, x.line);
}

PYJM_INLINE integer power(operand base, operand exponent) {
  if (!require(exponent.value >= 0, fault::negative_count, base.line, exponent.value)) return 0;
  integer result = 1;
  for (int64_t left = exponent.value; left > 0; left /= 2) {
    if (left % 2 != 0) result = base * result;
    if (left > 1) base.value = (base * base).value;
  }
  return result;
}

// The value as one of NumPy's narrower types, which must hold it.
template <typename T> PYJM_INLINE integer fit(operand x) {
  using limits = std::numeric_limits<T>;
  const bool fits = x.value == static_cast<T>(x.value);
  return require(fits, fault::does_not_fit, x.line, x.value, limits::min(), limits::max()) ? x.value
                                                                                           : 0;
}

// The same, but it wraps around, as the results of NumPy's arithmetic do.
template <typename T> constexpr integer wrap(operand x) {
  return static_cast<T>(x.value);
}

// Python's int() of a real number.
PYJM_INLINE integer truncate(double x, int line = __builtin_LINE()) {
  const bool fits = x >= -0x1p63 && x < 0x1p63;
  const int64_t whole = require(fits, fault::not_an_integer, line) ? static_cast<int64_t>(x) : 0;
  return sycl::group_broadcast(this_sub_group(), whole); // `x` may come from a built-in function
}

// Python's range, for a range-based `for`. It is its own iterator.
class range {
public:
  PYJM_INLINE range(operand start, operand stop, operand step = 1)
      : next_(start.value), stop_(stop.value), step_(step.value) {
    if (!require(step_ != 0, fault::zero_step, start.line)) next_ = stop_;
  }

  PYJM_INLINE range begin() const { return *this; }
  PYJM_INLINE range end() const { return *this; }
  PYJM_INLINE integer operator*() const { return next_; }
  PYJM_INLINE bool operator!=(const range & /*end*/) const {
    return step_ > 0 ? next_ < stop_ : next_ > stop_;
  }
  PYJM_INLINE void operator++() {
    const bool overflows =
        step_ > 0 ? next_ > largest_integer - step_ : next_ < smallest_integer - step_;
    next_ = PYJM_JIT_CHECKS && overflows ? stop_ : next_ + step_;
  }

private:
  int64_t next_, stop_, step_;
};

// Always true. A kernel that asks first may spare a CPU's compiler a second copy of itself, for a
// sub-group that is not full, which takes many times as long to build as the first.
PYJM_INLINE bool is_one_sub_group() {
  return !PYJM_PORTABLE || kernels::this_item<3>().get_local_range(2) == config::sub_group_size;
}

PYJM_INLINE integer program_id(int axis) {
  return static_cast<int64_t>(kernels::this_item<3>().get_group(axis));
}

} // namespace pyjm::jit
