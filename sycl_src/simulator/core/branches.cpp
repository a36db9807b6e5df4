// Control flow. A thread has one instruction pointer, and a mask of the channels that follow it.
#include "operands.hpp"

#include <utility>

namespace pyjm::simulator {
namespace {

constexpr std::size_t deepest_call = 4096;

void leave_waiting(thread &self, lane_mask channels, std::size_t at) {
  if (channels == 0) return;
  self.active &= ~channels;
  for (waiting_channels &others : self.waiting) {
    if (others.at != at) continue;
    others.channels |= channels;
    return;
  }
  self.waiting.push_back({at, channels});
}

std::int64_t scalar_source(const thread &self, const instruction &it) {
  lane_integers values;
  read_integers(self, it.sources[0], 1, values);
  return values[0];
}

// A register holds the distance from the jump itself, in bytes.
std::size_t jump_target(const thread &self, const instruction &it) {
  if (it.sources[0].is == operand::kind::immediate) return it.targets[0];
  return self.module->index_of(static_cast<std::uint32_t>(it.address + scalar_source(self, it)));
}

// The channels that take a goto or a call. One of a single lane decides for the whole thread.
lane_mask takers(const thread &self, const instruction &it, lane_mask enabled) {
  if (it.lanes == 1 || it.ignores_mask) return has_lane(enabled, 0) ? self.active : 0;
  return enabled << it.first_channel;
}

void go_to(thread &self, const instruction &it, lane_mask taking) {
  const auto [nearest_join, target] = it.targets;
  const bool is_backward = target < self.next;
  if (!is_backward) {
    leave_waiting(self, taking, target);
    if (self.active == 0) self.next = nearest_join;
  } else if (taking != 0) {
    leave_waiting(self, self.active & ~taking, self.next);
    self.next = target;
  }
}

void call(thread &self, const instruction &it, lane_mask taking) {
  if (taking == 0) return;
  if (self.waiting_in_callers.size() >= deepest_call)
    throw fault("calls are nested more than " + std::to_string(deepest_call) + " deep");
  if (it.operation == opcode::call && it.sources[0].is != operand::kind::immediate)
    not_simulated("a call over a computed distance");
  const auto target = static_cast<std::uint32_t>(scalar_source(self, it));
  std::uint8_t *link = self.span(it.destination, 8);
  store(link, static_cast<std::uint32_t>(self.module->code.at(self.next).address));
  store(link + 4, taking);
  leave_waiting(self, self.active & ~taking, self.next);
  self.waiting_in_callers.push_back(std::exchange(self.waiting, {}));
  self.next = self.module->index_of(target);
}

void return_to_caller(thread &self, const instruction &it, lane_mask taking) {
  if (self.waiting_in_callers.empty()) throw fault("it returns, though nothing has called");
  if (taking != self.active || !self.waiting.empty())
    not_simulated("a return that only some channels take");
  self.next = self.module->index_of(load<std::uint32_t>(self.span(it.sources[0], 8)));
  self.waiting = std::move(self.waiting_in_callers.back());
  self.waiting_in_callers.pop_back();
}

} // namespace

void execute_branch(thread &self, const instruction &it, lane_mask enabled) {
  switch (it.operation) {
  case opcode::jmpi:
    if (has_lane(enabled, 0)) self.next = jump_target(self, it);
    break;
  case opcode::join: // the channels that waited here have already rejoined
    if (self.active == 0) self.next = it.targets[0];
    break;
  case opcode::go_to: go_to(self, it, takers(self, it, enabled)); break;
  case opcode::ret: return_to_caller(self, it, takers(self, it, enabled)); break;
  default: call(self, it, takers(self, it, enabled));
  }
}

} // namespace pyjm::simulator
