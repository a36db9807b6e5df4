#include "operands.hpp"

namespace pyjm::simulator {
namespace {

// Where in the register file a lane's element lies.
[[gnu::noinline]] int place_of(const thread &self, const operand &it, int lane) {
  const int row = lane / it.width, column = lane % it.width, size = size_of(it.element);
  const int within = (std::max(it.vertical, 0) * row + it.horizontal * column) * size;
  if (it.is == operand::kind::direct) return it.offset + within;
  const int slot = (it.address_slot + (it.vertical < 0 ? row : 0)) % most_lanes;
  const int start = load<std::uint16_t>(&self.registers[register_file::addresses + 2 * slot]);
  // A lane that does not run may hold any address, so addresses wrap instead of faulting.
  return (start + it.offset + within) & (register_file::accumulators - 1);
}

// Passes the usual steps as constants, so that the loop in `body` is vectorised for each.
template <typename Body> void with_known_step(std::size_t step, Body body) {
  if (step == 1) body(std::integral_constant<std::size_t, 1>());
  else if (step == 0) body(std::integral_constant<std::size_t, 0>());
  else body(step);
}

// NOLINTBEGIN(bugprone-signed-char-misuse): a signed byte is a number, and keeps its sign
template <typename Element, typename Lanes>
void gather(const thread &self, const operand &it, int lanes, Lanes &out) {
  if (it.is == operand::kind::immediate) {
    std::fill_n(out.begin(), lanes, load<Element>(&it.bits));
  } else if (it.is == operand::kind::null) {
    not_simulated("a null source on this instruction");
  } else if (it.is == operand::kind::direct && it.step >= 0) {
    const std::uint8_t *__restrict first = &self.registers[it.offset];
    with_known_step(it.step, [&](auto step) {
      for (int lane = 0; lane < lanes; ++lane)
        out[lane] = load<Element>(first + lane * step * sizeof(Element));
    });
  } else {
    for (int lane = 0; lane < lanes; ++lane)
      out[lane] = load<Element>(&self.registers[place_of(self, it, lane)]);
  }
}
// NOLINTEND(bugprone-signed-char-misuse)

void gather_bits(const thread &self, const operand &it, int lanes, lane_bits &out) {
  switch (size_of(it.element)) {
  case 1: return gather<std::uint8_t>(self, it, lanes, out);
  case 2: return gather<std::uint16_t>(self, it, lanes, out);
  case 4: return gather<std::uint32_t>(self, it, lanes, out);
  default: return gather<std::uint64_t>(self, it, lanes, out);
  }
}

template <typename Element, typename Lanes>
void scatter(thread &self, const instruction &it, lane_mask enabled, const Lanes &values) {
  const operand &to = it.destination;
  const int lanes = it.lanes;
  if (to.is == operand::kind::direct) {
    std::uint8_t *__restrict first = &self.registers[to.offset];
    with_known_step(to.step, [&](auto step) {
      const auto write = [&](int lane) {
        store(first + lane * step * sizeof(Element), static_cast<Element>(values[lane]));
      };
      if (enabled != first_lanes(lanes)) return for_each_lane(enabled, write);
      for (int lane = 0; lane < lanes; ++lane) write(lane);
    });
  } else if (to.is == operand::kind::indirect) {
    for_each_lane(enabled, [&](int lane) {
      store(&self.registers[place_of(self, to, lane)], static_cast<Element>(values[lane]));
    });
  }
}

template <typename Lanes>
void scatter_low_bits(thread &self, const instruction &it, lane_mask enabled, const Lanes &values) {
  switch (size_of(it.destination.element)) {
  case 1: return scatter<std::uint8_t>(self, it, enabled, values);
  case 2: return scatter<std::uint16_t>(self, it, enabled, values);
  case 4: return scatter<std::uint32_t>(self, it, enabled, values);
  default: return scatter<std::uint64_t>(self, it, enabled, values);
  }
}

// A sign, three bits of exponent and four of fraction. There are zeros, but no denormals.
double real_of_byte(std::uint8_t bits) {
  const double size =
      (bits & 0x7f) == 0 ? 0 : std::ldexp(1 + (bits & 15) / 16.0, (bits >> 4 & 7) - 3);
  return (bits & 0x80) != 0 ? -size : size;
}

// Its condition chooses a source, and sets no flag.
bool is_selection(const instruction &it) {
  return it.operation == opcode::sel || it.operation == opcode::csel;
}

lane_mask test_results(const instruction &it, const lane_integers &values) {
  const type element = it.destination.element;
  lane_integers results;
  for (int i = 0; i < it.lanes; ++i) results[i] = truncate_to(element, values[i]);
  if (it.test == condition::overflow) {
    if (it.operation != opcode::add || element != type::ud)
      not_simulated("the overflow of anything but an unsigned 32-bit sum");
    return lanes_where(it.lanes, [&](int i) { return results[i] != values[i]; });
  }
  static constexpr lane_integers zeros{};
  if (element == type::uq) return compare_lanes<std::uint64_t>(it, results, zeros);
  return compare_lanes<std::int64_t>(it, results, zeros);
}

} // namespace

PYJM_ALSO_FOR("avx2")
void read_bits(const thread &self, const operand &it, int lanes, lane_bits &out) {
  gather_bits(self, it, lanes, out);
}

PYJM_ALSO_FOR("avx2")
void read_integers(const thread &self, const operand &it, int lanes, lane_integers &out) {
  switch (it.element) {
  case type::ub: gather<std::uint8_t>(self, it, lanes, out); break;
  case type::b: gather<std::int8_t>(self, it, lanes, out); break;
  case type::uw: gather<std::uint16_t>(self, it, lanes, out); break;
  case type::w: gather<std::int16_t>(self, it, lanes, out); break;
  case type::ud: gather<std::uint32_t>(self, it, lanes, out); break;
  case type::d: gather<std::int32_t>(self, it, lanes, out); break;
  case type::uq:
  case type::q: gather<std::int64_t>(self, it, lanes, out); break;
  case type::v:
  case type::uv:
    for (int lane = 0; lane < lanes; ++lane) {
      const auto nibble = static_cast<std::int64_t>(it.bits >> (lane % 8 * 4) & 0xf);
      out[lane] = it.element == type::v && nibble >= 8 ? nibble - 16 : nibble;
    }
    break;
  default: not_simulated("a real source on this instruction");
  }
  if (it.is_plain()) return;
  for (int lane = 0; lane < lanes; ++lane) {
    const bool drops_sign = it.absolute && is_signed(it.element) && out[lane] < 0;
    if (drops_sign != it.negate) out[lane] = -static_cast<std::uint64_t>(out[lane]);
    if (it.invert) out[lane] = ~out[lane];
  }
}

PYJM_ALSO_FOR("avx2")
void read_reals(const thread &self, const operand &it, int lanes, lane_reals &out) {
  if (it.element == type::f) {
    gather<float>(self, it, lanes, out);
  } else if (it.element == type::df) {
    gather<double>(self, it, lanes, out);
  } else if (it.element == type::vf) {
    for (int lane = 0; lane < lanes; ++lane) out[lane] = real_of_byte(it.bits >> (lane % 4 * 8));
  } else if (is_real(it.element)) {
    lane_bits bits;
    gather_bits(self, it, lanes, bits);
    for (int lane = 0; lane < lanes; ++lane) out[lane] = real_from_bits(it.element, bits[lane]);
  } else {
    not_simulated("an integer source on this instruction");
  }
  if (it.is_plain()) return;
  for (int lane = 0; lane < lanes; ++lane) {
    if (it.absolute) out[lane] = std::fabs(out[lane]);
    if (it.negate) out[lane] = -out[lane];
  }
}

PYJM_ALSO_FOR("avx2")
void write_bits(thread &self, const instruction &it, lane_mask enabled, const lane_bits &values) {
  scatter_low_bits(self, it, enabled, values);
}

PYJM_ALSO_FOR("avx2")
void write_integers(thread &self, const instruction &it, lane_mask enabled,
                    const lane_integers &values, bool are_unsigned) {
  const type element = it.destination.element;
  if (is_real(element)) not_simulated("a real result of integer arithmetic");
  if (it.test != condition::none && !is_selection(it))
    write_flag(self, it, enabled, test_results(it, values));
  if (!it.saturate) return scatter_low_bits(self, it, enabled, values);
  lane_bits clamped;
  for (int lane = 0; lane < it.lanes; ++lane)
    clamped[lane] = saturate_to(element, exact_value(values[lane], are_unsigned));
  scatter_low_bits(self, it, enabled, clamped);
}

PYJM_ALSO_FOR("avx2")
void write_reals(thread &self, const instruction &it, lane_mask enabled, lane_reals &values) {
  const type element = it.destination.element;
  if (!is_real(element)) not_simulated("an integer result of real arithmetic");
  if (it.test != condition::none && it.test != condition::early_out && !is_selection(it)) {
    static constexpr lane_reals zeros{};
    lane_reals results;
    for (int lane = 0; lane < it.lanes; ++lane)
      results[lane] = real_from_bits(element, bits_of_real(element, values[lane]));
    write_flag(self, it, enabled, compare_lanes<double>(it, results, zeros));
  }
  if (it.saturate) // NaN becomes 0
    for (int lane = 0; lane < it.lanes; ++lane)
      values[lane] = values[lane] > 0 ? std::min(values[lane], 1.0) : 0.0;
  if (element == type::f) return scatter<float>(self, it, enabled, values);
  if (element == type::df) return scatter<double>(self, it, enabled, values);
  lane_bits bits;
  for (int lane = 0; lane < it.lanes; ++lane) bits[lane] = bits_of_real(element, values[lane]);
  scatter_low_bits(self, it, enabled, bits);
}

void write_flag(thread &self, const instruction &it, lane_mask enabled, lane_mask values) {
  const lane_mask changed = enabled << it.flag_shift;
  const auto before = load<lane_mask>(self.flag_of(it));
  store(self.flag_of(it), (before & ~changed) | (values << it.flag_shift & changed));
}

} // namespace pyjm::simulator
