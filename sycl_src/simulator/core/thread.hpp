// A hardware thread, which runs one sub-group, and what it shares with others.
#pragma once

#include "fault.hpp"
#include "memory.hpp"
#include "program.hpp"
#include "tally.hpp"

#include <vector>

namespace pyjm::simulator {

using lane_mask = std::uint32_t;

constexpr lane_mask first_lanes(int count) {
  return count >= most_lanes ? ~lane_mask{0} : (lane_mask{1} << count) - 1;
}

constexpr bool has_lane(lane_mask mask, int lane) {
  return (mask >> lane & 1) != 0;
}

template <typename Body> void for_each_lane(lane_mask mask, Body body) {
  for (; mask != 0; mask &= mask - 1) body(__builtin_ctz(mask));
}

struct work_group {
  bounded_memory local_memory;
  int arrivals = 0; // at the barrier that is not yet complete
  std::uint64_t barriers_completed = 0;
};

// Channels that took a branch, and run again when the thread reaches its target.
struct waiting_channels {
  std::size_t at;
  lane_mask channels;
};

struct thread {
  enum class status : std::uint8_t { running, at_barrier, ended };

  alignas(64) std::array<std::uint8_t, register_file::end> registers{};
  // The 32-bit lanes of acc0, and of acc1 where an operand reaches it, have 64 bits inside.
  std::array<std::int64_t, most_lanes> wide_accumulator{};
  std::array<bounded_memory, 2> scratch;

  status state = status::running;
  std::size_t next = 0; // the index of the next instruction
  const instruction *last = nullptr;
  lane_mask active = 0;
  std::vector<waiting_channels> waiting;
  std::vector<std::vector<waiting_channels>> waiting_in_callers;
  std::uint64_t barrier_awaited = 0;

  const program *module = nullptr;
  const kernel_code *kernel = nullptr;
  const bounded_memory *payload = nullptr;
  work_group *group = nullptr;
  global_memory *memory = nullptr;
  tally *counts = nullptr;

  std::uint8_t *flag_of(const instruction &it) {
    return &registers[register_file::flags + 4 * it.flag_register];
  }

  // `bytes` of general registers, from where the operand starts.
  std::uint8_t *span(const operand &it, std::size_t bytes) {
    const auto limit = static_cast<std::size_t>(kernel->registers) * register_bytes;
    if (it.is != operand::kind::direct || it.offset + bytes > limit)
      throw fault("its data lies outside the thread's registers");
    return &registers[it.offset];
  }
};

// Each executes an instruction of its kind, for the lanes in `enabled`.
void execute_move(thread &, const instruction &, lane_mask enabled);
void execute_compare(thread &, const instruction &, lane_mask enabled);
void execute_select(thread &, const instruction &, lane_mask enabled, lane_mask predicate);
void execute_integer(thread &, const instruction &, lane_mask enabled);
void execute_real(thread &, const instruction &, lane_mask enabled);
void execute_dpas(thread &, const instruction &, lane_mask enabled);
void execute_branch(thread &, const instruction &, lane_mask enabled);
void execute_send(thread &, const instruction &, lane_mask enabled);

// Until the thread ends, waits at a barrier or has run that many. Returns how many it has run.
std::uint64_t run(thread &, std::uint64_t most_instructions);

} // namespace pyjm::simulator
