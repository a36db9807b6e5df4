// mov, which also converts, and the instructions that compare and select.
#include "operands.hpp"

namespace pyjm::simulator {
namespace {

// The compiler moves integers as reals and back, so such a move must not touch NaNs or denormals.
bool keeps_bits(const instruction &it, const operand &source) {
  return source.element == it.destination.element && source.is_plain() && !it.saturate;
}

// A double cannot hold every 64-bit integer, and rounding twice would be wrong.
double integer_to_real(type to, std::int64_t value, bool is_unsigned) {
  const auto magnitude = static_cast<std::uint64_t>(value);
  if (to == type::f) return is_unsigned ? static_cast<float>(magnitude) : static_cast<float>(value);
  return is_unsigned ? static_cast<double>(magnitude) : static_cast<double>(value);
}

// Toward zero, and saturating. NaN becomes 0.
std::int64_t real_to_integer(type to, double value) {
  if (std::isnan(value)) return 0;
  if (std::fabs(value) < 0x1p63) return saturate_to(to, static_cast<std::int64_t>(value));
  return saturate_to(to, static_cast<exact_integer>(std::clamp(value, -0x1p65, 0x1p65)));
}

void write_reals_as_any_type(thread &self, const instruction &it, lane_mask enabled,
                             lane_reals &values) {
  const type to = it.destination.element;
  if (is_real(to)) return write_reals(self, it, enabled, values);
  lane_integers integers;
  for (int i = 0; i < it.lanes; ++i) integers[i] = real_to_integer(to, values[i]);
  write_integers(self, it, enabled, integers, to == type::uq);
}

lane_mask compare_sources(const thread &self, const instruction &it, const operand &first,
                          const operand &second) {
  if (is_real(first.element)) {
    lane_reals left, right;
    read_reals(self, first, it.lanes, left);
    read_reals(self, second, it.lanes, right);
    return compare_lanes<double>(it, left, right);
  }
  lane_integers left, right;
  read_integers(self, first, it.lanes, left);
  read_integers(self, second, it.lanes, right);
  if (first.element != type::uq && second.element != type::uq)
    return compare_lanes<std::int64_t>(it, left, right);
  std::array<exact_integer, most_lanes> exact_left, exact_right;
  for (int i = 0; i < it.lanes; ++i) {
    exact_left[i] = exact_value(left[i], first.element == type::uq);
    exact_right[i] = exact_value(right[i], second.element == type::uq);
  }
  return compare_lanes<exact_integer>(it, exact_left, exact_right);
}

// sel with lt is min, and with ge max. Both prefer a number to NaN, and order -0 below +0.
lane_mask first_is_extreme(const thread &self, const instruction &it) {
  if (!is_real(it.sources[0].element))
    return compare_sources(self, it, it.sources[0], it.sources[1]);
  lane_reals left, right;
  read_reals(self, it.sources[0], it.lanes, left);
  read_reals(self, it.sources[1], it.lanes, right);
  for (int i = 0; i < it.lanes; ++i) {
    if (left[i] != 0 || right[i] != 0) continue;
    left[i] = std::copysign(1.0, left[i]);
    right[i] = std::copysign(1.0, right[i]);
  }
  return compare_lanes<double>(it, left, right) |
         lanes_where(it.lanes, [&](int i) { return std::isnan(right[i]); });
}

template <typename Lanes, typename Read>
Lanes blend(const thread &self, const instruction &it, lane_mask takes_first, Read read) {
  Lanes first, second;
  read(self, it.sources[0], it.lanes, first);
  read(self, it.sources[1], it.lanes, second);
  for (int i = 0; i < it.lanes; ++i) second[i] = has_lane(takes_first, i) ? first[i] : second[i];
  return second;
}

} // namespace

void execute_move(thread &self, const instruction &it, lane_mask enabled) {
  const operand &from = it.sources[0];
  const type to = it.destination.element;
  lane_integers integers;
  lane_reals reals;
  if (keeps_bits(it, from) && it.test == condition::none) {
    if (it.destination.is == operand::kind::null) return;
    lane_bits bits;
    read_bits(self, from, it.lanes, bits);
    write_bits(self, it, enabled, bits);
  } else if (is_real(from.element)) {
    read_reals(self, from, it.lanes, reals);
    write_reals_as_any_type(self, it, enabled, reals);
  } else {
    const bool is_unsigned = from.element == type::uq;
    read_integers(self, from, it.lanes, integers);
    if (!is_real(to)) return write_integers(self, it, enabled, integers, is_unsigned);
    if (size_of(from.element) < 8) std::copy_n(integers.begin(), it.lanes, reals.begin());
    else
      for (int i = 0; i < it.lanes; ++i) reals[i] = integer_to_real(to, integers[i], is_unsigned);
    write_reals(self, it, enabled, reals);
  }
}

PYJM_ALSO_FOR("avx2")
void execute_compare(thread &self, const instruction &it, lane_mask enabled) {
  const lane_mask holds = compare_sources(self, it, it.sources[0], it.sources[1]);
  write_flag(self, it, enabled, holds);
  if (it.destination.is == operand::kind::null) return;
  lane_bits bits;
  for (int i = 0; i < it.lanes; ++i) bits[i] = has_lane(holds, i) ? ~std::uint64_t{0} : 0;
  write_bits(self, it, enabled, bits);
}

PYJM_ALSO_FOR("avx2")
void execute_select(thread &self, const instruction &it, lane_mask enabled, lane_mask predicate) {
  lane_mask takes_first = predicate;
  if (it.test != condition::none && it.operation == opcode::csel) {
    operand zero;
    zero.is = operand::kind::immediate;
    zero.element = it.sources[2].element;
    takes_first = compare_sources(self, it, it.sources[2], zero);
  } else if (it.test != condition::none) {
    takes_first = first_is_extreme(self, it);
  }
  if (keeps_bits(it, it.sources[0]) && keeps_bits(it, it.sources[1])) {
    write_bits(self, it, enabled, blend<lane_bits>(self, it, takes_first, read_bits));
  } else if (is_real(it.sources[0].element)) {
    auto chosen = blend<lane_reals>(self, it, takes_first, read_reals);
    write_reals_as_any_type(self, it, enabled, chosen);
  } else {
    write_integers(self, it, enabled, blend<lane_integers>(self, it, takes_first, read_integers),
                   it.sources[0].element == type::uq);
  }
}

} // namespace pyjm::simulator
