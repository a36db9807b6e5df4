// What a launch did.
#pragma once

#include "instruction.hpp"
#include "memory.hpp"

#include <map>
#include <utility>

namespace pyjm::simulator {

// clang-format off
#define PYJM_MESSAGES(X)                                                                           \
  X(load) X(store) X(block_load) X(block_store) X(prefetch) X(fence)                               \
  X(load_2d) X(load_2d_transposed) X(load_2d_vnni) X(store_2d) X(prefetch_2d)                      \
  X(atomic_increment) X(atomic_decrement) X(atomic_exchange)                                       \
  X(atomic_add) X(atomic_subtract) X(atomic_compare_exchange)                                      \
  X(atomic_signed_min) X(atomic_signed_max) X(atomic_unsigned_min) X(atomic_unsigned_max)          \
  X(atomic_real_add) X(atomic_real_min) X(atomic_real_max)                                         \
  X(atomic_and) X(atomic_or) X(atomic_xor)                                                         \
  X(spill) X(fill) X(barrier)
// clang-format on

// Every kind of message that the simulator has.
enum class message : std::uint8_t {
#define PYJM_ENUMERATOR(name) name,
  PYJM_MESSAGES(PYJM_ENUMERATOR)
#undef PYJM_ENUMERATOR
};

inline constexpr std::array message_names{
#define PYJM_NAME(name) #name,
    PYJM_MESSAGES(PYJM_NAME)
#undef PYJM_NAME
};

// A 2D message that Intel's extensions forbid. What hardware does with one is not documented.
struct forbidden_message {
  const instruction *first_sender = nullptr;
  std::string example;
};

struct tally {
  std::array<std::uint64_t, opcode_names.size() + 1> instructions{};
  std::array<std::uint64_t, message_names.size()> messages{};
  std::uint64_t global_bytes_read = 0, global_bytes_written = 0, local_bytes = 0;
  std::map<std::string, forbidden_message> forbidden; // by the rule that it breaks

  void count(message kind) { ++messages[static_cast<std::size_t>(kind)]; }
  void count_global(std::size_t bytes, access how) {
    (how == access::read ? global_bytes_read : global_bytes_written) += bytes;
  }

  void add(const tally &other) {
    for (std::size_t i = 0; i < instructions.size(); ++i) instructions[i] += other.instructions[i];
    for (std::size_t i = 0; i < messages.size(); ++i) messages[i] += other.messages[i];
    global_bytes_read += other.global_bytes_read;
    global_bytes_written += other.global_bytes_written;
    local_bytes += other.local_bytes;
    forbidden.insert(other.forbidden.begin(), other.forbidden.end());
  }
};

} // namespace pyjm::simulator
