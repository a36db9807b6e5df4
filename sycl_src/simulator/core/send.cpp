// Messages to global, local and scratch memory, and to the gateway that keeps barriers.
#include "send.hpp"

#include "operands.hpp"

#include <atomic>

namespace pyjm::simulator {
namespace {

// The operations of the load/store cache.
constexpr std::uint32_t load_operation = 0, load_2d_operation = 3, store_operation = 4,
                        store_2d_operation = 7, fence_operation = 31;
enum surface : std::uint8_t { flat = 0, scratch_surface = 2, binding_table = 3 };

message atomic_of(std::uint32_t operation) {
  switch (operation) {
  case 8: return message::atomic_increment;
  case 9: return message::atomic_decrement;
  case 11: return message::atomic_exchange;
  case 12: return message::atomic_add;
  case 13: return message::atomic_subtract;
  case 14: return message::atomic_signed_min;
  case 15: return message::atomic_signed_max;
  case 16: return message::atomic_unsigned_min;
  case 17: return message::atomic_unsigned_max;
  case 18: return message::atomic_compare_exchange;
  case 19: return message::atomic_real_add;
  case 21: return message::atomic_real_min;
  case 22: return message::atomic_real_max;
  case 24: return message::atomic_and;
  case 25: return message::atomic_or;
  case 26: return message::atomic_xor;
  default: not_simulated("memory operation " + std::to_string(operation));
  }
}

[[gnu::always_inline]] inline std::uint8_t *
locate(thread &self, const send &it, std::uint64_t address, std::size_t bytes, access how) {
  if (it.sender.operation == opcode::send_local) {
    constexpr std::uint64_t not_null_bit = 1 << 28; // the compiler sets it, and hardware ignores it
    self.counts->local_bytes += bytes;
    return self.group->local_memory.at(address & ~not_null_bit, bytes, how, "local memory");
  }
  switch (it.field(29, 30)) {
  case flat: self.counts->count_global(bytes, how); return self.memory->at(address, bytes, how);
  case scratch_surface: {
    const std::size_t slot = it.extended_descriptor >> 6;
    if (slot >= self.scratch.size()) break;
    return self.scratch[slot].at(address, bytes, how, "scratch memory");
  }
  case binding_table:
    if (it.extended_descriptor >> 24 != 255 || how == access::write) break;
    return self.payload->at(address, bytes, how, "kernel arguments");
  default: break;
  }
  not_simulated("surfaces other than flat memory, scratch and the kernel's arguments");
}

lane_bits addresses_of(thread &self, const send &it) {
  const int bytes = 1 << it.field(7, 8), lanes = it.sender.lanes;
  const std::uint8_t *first = self.span(it.addresses(), lanes * bytes);
  lane_bits addresses;
  for (int i = 0; i < lanes; ++i)
    addresses[i] = bytes == 8   ? load<std::uint64_t>(first + 8 * i)
                   : bytes == 4 ? load<std::uint32_t>(first + 4 * i)
                                : load<std::uint16_t>(first + 2 * i);
  return addresses;
}

struct element_sizes {
  int in_memory, in_register;
};

element_sizes sizes_of(const send &it) {
  static constexpr std::array<element_sizes, 6> sizes{
      {{1, 1}, {2, 2}, {4, 4}, {8, 8}, {1, 4}, {2, 4}}};
  if (it.field(9, 11) >= sizes.size()) not_simulated("that size of data");
  return sizes[it.field(9, 11)];
}

// Each lane has an address and a vector of elements there. Each component of the vectors takes
// whole registers, lanes side by side. A transposed message has one address, and contiguous data.
void load_or_store(thread &self, const send &it, access how) {
  static constexpr std::array lengths{1, 2, 3, 4, 8, 16, 32, 64};
  const bool is_load = how == access::read;
  const std::size_t register_span = is_load ? it.result_bytes() : it.data_bytes();
  if (is_load && register_span == 0) return self.counts->count(message::prefetch);
  const int length = lengths[it.field(12, 14)];
  const auto [in_memory, in_register] = sizes_of(it);
  const std::size_t component_step = it.is_transposed() ? in_register : register_span / length;
  if ((length - 1) * component_step + it.sender.lanes * in_register > register_span)
    throw fault("its registers are too few for its data");
  if (it.is_transposed()) self.counts->count(is_load ? message::block_load : message::block_store);
  else self.counts->count(is_load ? message::load : message::store);

  const lane_bits addresses = addresses_of(self, it);
  std::uint8_t *registers = self.span(is_load ? it.result() : it.data(), register_span);
  for (int lane = 0; lane < it.sender.lanes; ++lane) {
    if (!has_lane(it.enabled, lane)) continue;
    std::uint8_t *memory = locate(self, it, addresses[lane], length * in_memory, how);
    for (int i = 0; i < length; ++i) {
      std::uint8_t *slot = registers + i * component_step + lane * in_register;
      if (is_load && in_register > in_memory) store<std::uint32_t>(slot, 0);
      if (is_load) copy_element(slot, memory + i * in_memory, in_memory);
      else copy_element(memory + i * in_memory, slot, in_memory);
    }
  }
}

void atomic(thread &self, const send &it) {
  const message kind = atomic_of(it.operation());
  self.counts->count(kind);
  const auto [in_memory, in_register] = sizes_of(it);
  const int lanes = it.sender.lanes;
  const auto operand_of = [&, size = in_register](std::size_t start, int lane) {
    std::uint64_t value = 0;
    if (it.data_bytes() != 0)
      std::memcpy(&value, self.span(it.data(), start + lanes * size) + start + lane * size, size);
    return value;
  };
  const std::size_t second = kind == message::atomic_compare_exchange ? it.data_bytes() / 2 : 0;
  const lane_bits addresses = addresses_of(self, it);
  lane_bits before{};
  for (int lane = 0; lane < lanes; ++lane) {
    if (!has_lane(it.enabled, lane)) continue;
    if (addresses[lane] % in_memory != 0)
      throw fault("an atomic at " + hexadecimal(addresses[lane]) + " is not aligned to its size");
    std::uint8_t *place = locate(self, it, addresses[lane], in_memory, access::write);
    before[lane] =
        apply_atomic(kind, place, in_memory, operand_of(0, lane), operand_of(second, lane));
  }
  if (it.result_bytes() == 0) return;
  std::uint8_t *results = self.span(it.result(), lanes * in_register);
  for (int lane = 0; lane < lanes; ++lane)
    if (has_lane(it.enabled, lane))
      std::memcpy(results + lane * in_register, &before[lane], in_register);
}

void send_to_memory(thread &self, const send &it) {
  const bool is_flat = it.sender.operation == opcode::send_local || it.field(29, 30) == flat;
  if (is_flat && it.extended_descriptor >> 12 != 0) not_simulated("an offset in the descriptor");
  switch (it.operation()) {
  case load_operation: return load_or_store(self, it, access::read);
  case store_operation: return load_or_store(self, it, access::write);
  case load_2d_operation: return send_2d_block(self, it, access::read);
  case store_2d_operation: return send_2d_block(self, it, access::write);
  case fence_operation:
    self.counts->count(message::fence);
    return std::atomic_thread_fence(std::memory_order_seq_cst);
  default: atomic(self, it);
  }
}

// Whole registers to or from scratch memory.
void spill_or_fill(thread &self, const send &it) {
  if (it.field(18, 18) == 0) not_simulated("messages to the old data port other than spills");
  const bool is_spill = it.field(17, 17) != 0;
  const std::size_t bytes = 32 << it.field(12, 13);
  std::uint8_t *memory = self.scratch[0].at(
      32 * it.field(0, 11), bytes, is_spill ? access::write : access::read, "scratch memory");
  self.counts->count(is_spill ? message::spill : message::fill);
  if (is_spill) std::memcpy(memory, self.span(it.data(), bytes), bytes);
  else std::memcpy(self.span(it.result(), bytes), memory, bytes);
}

void signal_barrier(thread &self, const send &it) {
  constexpr std::uint32_t barrier_operation = 4;
  if (it.field(0, 2) != barrier_operation) not_simulated("that message to the gateway");
  const std::uint8_t *header = self.span(it.addresses(), 12);
  const int name = header[8], role = header[9], producers = header[10], consumers = header[11];
  if (name != 0 || role != 0 || producers != consumers) not_simulated("named barriers");
  self.counts->count(message::barrier);
  work_group &group = *self.group;
  self.barrier_awaited = group.barriers_completed + 1;
  if (++group.arrivals < producers) return;
  group.arrivals = 0;
  ++group.barriers_completed;
}

std::uint32_t descriptor_in(const thread &self, const operand &it) {
  lane_bits value;
  read_bits(self, it, 1, value);
  return value[0];
}

} // namespace

void execute_send(thread &self, const instruction &it, lane_mask enabled) {
  const send sent{it, enabled, descriptor_in(self, it.sources[3]),
                  descriptor_in(self, it.sources[2])};
  if (it.ends_thread) self.state = thread::status::ended;
  if (enabled == 0) return;
  if (it.operation == opcode::send_spill) spill_or_fill(self, sent);
  else if (it.operation != opcode::send_gateway) send_to_memory(self, sent);
  else if (!it.ends_thread) signal_barrier(self, sent);
}

} // namespace pyjm::simulator
