// The loop that executes a thread's instructions, one after the other. In that order the
// dependencies that the compiler marks always hold, so they are ignored.
#include "thread.hpp"

#include <cfenv>

namespace pyjm::simulator {
namespace {

// Of control register cr0.
constexpr std::uint32_t rounding_field = 0x30;
constexpr std::uint32_t keeps_denormals = 0x4c0;

// The host's rounding mode follows the thread's while this lives.
class rounding_mode {
public:
  rounding_mode() = default;
  ~rounding_mode() { follow(0); }
  rounding_mode(const rounding_mode &) = delete;
  rounding_mode &operator=(const rounding_mode &) = delete;

  void follow(std::uint32_t control) {
    static constexpr std::array modes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if ((control & rounding_field) == field_) return;
    field_ = control & rounding_field;
    std::fesetround(modes[field_ >> 4]);
  }

private:
  std::uint32_t field_ = 0;
};

void rejoin(thread &self) {
  const auto here = std::find_if(self.waiting.begin(), self.waiting.end(),
                                 [&](const waiting_channels &it) { return it.at == self.next; });
  if (here == self.waiting.end()) return;
  self.active |= here->channels;
  self.waiting.erase(here);
}

lane_mask predicate_of(thread &self, const instruction &it) {
  const lane_mask all = first_lanes(it.lanes);
  if (it.guard == predicate::none) return all;
  const lane_mask bits = load<lane_mask>(self.flag_of(it)) >> it.flag_shift & all;
  return it.guard_inverted ? ~bits & all : bits;
}

void execute(thread &self, const instruction &it, std::uint32_t control) {
  const lane_mask all = first_lanes(it.lanes), predicate = predicate_of(self, it);
  const lane_mask unmasked = it.ignores_mask ? all : self.active >> it.first_channel & all;
  const lane_mask enabled = unmasked & predicate;
  switch (it.operation) {
  case opcode::lacking: throw fault(it.lack);
  case opcode::nop: return;
  case opcode::mov: return execute_move(self, it, enabled);
  case opcode::cmp: return execute_compare(self, it, enabled);
  case opcode::sel: return execute_select(self, it, unmasked, predicate); // it masks nothing
  case opcode::csel: return execute_select(self, it, enabled, all);
  case opcode::dpas: return execute_dpas(self, it, enabled);
  case opcode::jmpi:
  case opcode::go_to:
  case opcode::join:
  case opcode::call:
  case opcode::calla:
  case opcode::ret: return execute_branch(self, it, enabled);
  case opcode::send_global:
  case opcode::send_local:
  case opcode::send_spill:
  case opcode::send_gateway: return execute_send(self, it, enabled);
  case opcode::wait_barrier:
    if (self.group->barriers_completed < self.barrier_awaited)
      self.state = thread::status::at_barrier;
    return;
  default:
    if (!is_real(it.sources[0].element)) return execute_integer(self, it, enabled);
    if ((control & keeps_denormals) != keeps_denormals) not_simulated("flushing denormals to zero");
    execute_real(self, it, enabled);
  }
}

} // namespace

std::uint64_t run(thread &self, std::uint64_t most_instructions) {
  const std::vector<instruction> &code = self.module->code;
  rounding_mode rounding;
  std::uint64_t executed = 0;
  for (; executed < most_instructions && self.state == thread::status::running; ++executed) {
    if (!self.waiting.empty()) rejoin(self);
    const instruction &it = code[self.next++]; // each section ends with an illegal instruction
    self.last = &it;
    ++self.counts->instructions[static_cast<std::size_t>(it.operation)];
    const auto control = load<std::uint32_t>(&self.registers[register_file::control]);
    rounding.follow(control);
    store(&self.registers[register_file::channel_enable], self.active);
    execute(self, it, control);
  }
  return executed;
}

} // namespace pyjm::simulator
