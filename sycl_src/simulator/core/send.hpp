// A send instruction's message, as its operands and its descriptor give it.
#pragma once

#include "thread.hpp"

namespace pyjm::simulator {

struct send {
  const instruction &sender;
  lane_mask enabled;
  std::uint32_t descriptor;
  std::uint32_t extended_descriptor;

  // Bits `low` to `high` of the descriptor.
  std::uint32_t field(int low, int high) const {
    return descriptor >> low & first_lanes(high - low + 1);
  }
  std::uint32_t operation() const { return field(0, 5); }
  bool is_transposed() const { return field(15, 15) != 0; }

  const operand &result() const { return sender.destination; }
  const operand &addresses() const { return sender.sources[0]; }
  const operand &data() const { return sender.sources[1]; }
  std::size_t result_bytes() const {
    return result().is == operand::kind::null ? 0 : field(20, 24) * register_bytes;
  }
  std::size_t data_bytes() const { return sender.function * register_bytes; }
};

// A copy whose size the compiler knows.
inline void copy_element(std::uint8_t *to, const std::uint8_t *from, int bytes) {
  if (bytes == 4) std::memcpy(to, from, 4);
  else if (bytes == 8) std::memcpy(to, from, 8);
  else if (bytes == 2) std::memcpy(to, from, 2);
  else *to = *from;
}

void send_2d_block(thread &, const send &, access);

// Changes `bytes` of memory at once, and returns what was there.
std::uint64_t apply_atomic(message kind, std::uint8_t *place, int bytes, std::uint64_t first,
                           std::uint64_t second);

} // namespace pyjm::simulator
