// Reading and writing an operand's lanes. All sources are read before anything is written.
#pragma once

#include "thread.hpp"

#include <functional>

// Builds a function, and all that it calls, a second time for hosts that have this extension.
#define PYJM_ALSO_FOR(extension) __attribute__((flatten, target_clones(extension, "default")))

namespace pyjm::simulator {

// Only an instruction's own lanes of these are ever set.
using lane_bits = std::array<std::uint64_t, most_lanes>;
using lane_integers = std::array<std::int64_t, most_lanes>;
using lane_reals = std::array<double, most_lanes>;

// The elements as they are, with zeros above them.
void read_bits(const thread &, const operand &, int lanes, lane_bits &);
// Widened by the operand's own type, and with its modifiers. A uq keeps its bits.
void read_integers(const thread &, const operand &, int lanes, lane_integers &);
void read_reals(const thread &, const operand &, int lanes, lane_reals &);

void write_bits(thread &, const instruction &, lane_mask enabled, const lane_bits &);
// These two also saturate, and set the flag by comparing the result with zero, if asked to.
void write_integers(thread &, const instruction &, lane_mask enabled, const lane_integers &,
                    bool are_unsigned = false);
void write_reals(thread &, const instruction &, lane_mask enabled, lane_reals &);

void write_flag(thread &, const instruction &, lane_mask enabled, lane_mask values);

// The lanes for which `holds(lane)` is true.
template <typename Test> lane_mask lanes_where(int lanes, Test holds) {
  lane_mask mask = 0;
  for (int lane = 0; lane < lanes; ++lane) mask |= static_cast<lane_mask>(holds(lane)) << lane;
  return mask;
}

// The lanes in which the instruction's condition holds between two values, taken as a `T`.
template <typename T, typename Lanes>
lane_mask compare_lanes(const instruction &it, const Lanes &left, const Lanes &right) {
  const auto where = [&](auto holds) {
    return lanes_where(it.lanes, [&](int i) { return holds(left[i], right[i]); });
  };
  switch (it.test) {
  case condition::eq: return where(std::equal_to<T>());
  case condition::ne: return where(std::not_equal_to<T>());
  case condition::lt: return where(std::less<T>());
  case condition::le: return where(std::less_equal<T>());
  case condition::gt: return where(std::greater<T>());
  case condition::ge: return where(std::greater_equal<T>());
  default: not_simulated("that condition on this instruction");
  }
}

// Wide enough for the values of q and of uq.
__extension__ using exact_integer = __int128;

constexpr exact_integer exact_value(std::int64_t bits, bool is_unsigned) {
  return is_unsigned ? exact_integer{static_cast<std::uint64_t>(bits)} : exact_integer{bits};
}

constexpr exact_integer saturate_to(type t, exact_integer value) {
  const exact_integer limit = exact_integer{1} << (8 * size_of(t) - (is_signed(t) ? 1 : 0));
  return std::clamp<exact_integer>(value, is_signed(t) ? -limit : 0, limit - 1);
}

} // namespace pyjm::simulator
