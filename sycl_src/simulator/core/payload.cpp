// The payload holds the implicit arguments, then the kernel's own, then each thread's local IDs.
#include "payload.hpp"

#include "fault.hpp"
#include "printf.hpp"

namespace pyjm::simulator {
namespace {

// What a called function finds at the payload's start, since it has no prologue.
struct implicit_arguments {
  std::uint8_t size = sizeof(implicit_arguments), version = 0, dimensions = 0, simd_size = 0;
  extents local_size{};
  std::array<std::uint64_t, 3> global_size{};
  std::uint64_t printf_buffer = 0;
  std::array<std::uint64_t, 3> global_offset{};
  std::uint64_t local_ids = 0;
  extents group_count{};
  std::uint64_t ray_tracing_buffer = 0;
  std::uint64_t assert_buffer = 0;
};

struct assert_header {
  std::uint32_t size, has_failed, used;
};

constexpr std::size_t assert_buffer_bytes = 64 << 10;

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

std::uint32_t dimensions_of(const launch_request &it) {
  const auto is_used = [&](int axis) { return it.group_size[axis] * it.group_count[axis] > 1; };
  return is_used(2) ? 3 : is_used(1) ? 2 : 1;
}

} // namespace

payload::payload(const launch_request &request, std::size_t hardware_threads)
    : local_bytes(request.kernel.local_bytes), request_(request),
      hardware_threads_(hardware_threads) {
  const kernel_code &kernel = request.kernel;
  std::size_t used = 0;
  for (const payload_field &field : kernel.payload)
    used = std::max(used, field.offset + field.size);
  const std::size_t local_ids = kernel.payload_start + round_up(used, 32);
  const std::size_t thread_step = round_up(kernel.local_id_bytes, register_bytes);
  // The prologue loads whole blocks.
  bytes.assign_noise(local_ids + threads_per_group(request) * thread_step + 256, 0);
  for (const payload_field &field : kernel.payload) write_field(field);
  // A thread of an ESIMD kernel is one work-item, and its three IDs share a register.
  write_local_ids(bytes.data() + local_ids, thread_step,
                  kernel.simd_size == 1 ? 2 : register_bytes);
  if (kernel.payload_start != 0) write_implicit_arguments();
  if (local_bytes > most_local_bytes)
    throw fault("it asks for " + std::to_string(local_bytes) + " bytes of local memory, and " +
                std::to_string(most_local_bytes) + " is the most");
}

void payload::write_field(const payload_field &field) {
  std::uint8_t *place = bytes.data() + request_.kernel.payload_start + field.offset;
  const auto write = [&](auto value) {
    std::memcpy(place, &value, std::min(sizeof value, field.size));
  };
  const auto section = [&](const char *name) {
    const auto found = request_.module.symbols.find(name);
    return found == request_.module.symbols.end() ? 0 : found->second.address;
  };
  const std::string &kind = field.kind;
  if (kind == "arg_byvalue" || kind == "arg_bypointer" || kind == "buffer_address") {
    const std::vector<std::uint8_t> &value = request_.arguments.at(field.argument).value;
    std::memset(place, 0, field.size); // a null pointer is passed as no value
    if (field.source_offset < value.size())
      std::memcpy(place, &value[field.source_offset],
                  std::min(field.size, value.size() - field.source_offset));
  } else if (kind == "local_pointer") {
    // The offset counts from the end of the kernel's own variables: its code adds their size.
    const std::size_t own = request_.kernel.local_bytes;
    const std::size_t offset = round_up(local_bytes - own, field.source_offset);
    write(std::uint64_t{offset});
    local_bytes = own + offset + request_.arguments.at(field.argument).size;
  } else if (kind == "local_size" || kind == "enqueued_local_size") {
    write(request_.group_size);
  } else if (kind == "group_count") {
    write(request_.group_count);
  } else if (kind == "global_size") {
    extents size = request_.group_size;
    for (int axis = 0; axis < 3; ++axis) size[axis] *= request_.group_count[axis];
    write(size);
  } else if (kind == "global_id_offset") {
    write(request_.global_offset);
  } else if (kind == "work_dimensions") {
    write(dimensions_of(request_));
  } else if (kind == "buffer_offset") {
    write(std::uint32_t{0});
  } else if (kind == "const_base") {
    write(section(".data.const"));
  } else if (kind == "global_base") {
    write(section(".data.global"));
  } else if (kind == "private_base_stateless") {
    write(private_.emplace(hardware_threads_ * request_.kernel.private_bytes)->begin());
  } else if (kind == "printf_buffer") {
    write(printf_buffer());
  } else if (kind == "assert_buffer") {
    write(assert_buffer());
  } else {
    not_simulated("the kernel argument " + kind);
  }
}

// Each thread has 16-bit values for its lanes: first the x of each, then y, then z.
void payload::write_local_ids(std::uint8_t *first, std::size_t thread_step,
                              std::size_t axis_step) const {
  const std::size_t lanes = request_.kernel.simd_size;
  for (std::size_t item = 0; item < threads_per_group(request_) * lanes; ++item) {
    std::size_t rest = item;
    for (const int axis : request_.kernel.walk_order) {
      if (axis * axis_step < thread_step)
        store<std::uint16_t>(first + item / lanes * thread_step + axis * axis_step +
                                 item % lanes * 2,
                             rest % request_.group_size[axis]);
      rest /= request_.group_size[axis];
    }
  }
}

void payload::write_implicit_arguments() {
  const std::size_t axis_step = 2 * request_.kernel.simd_size;
  local_ids_.emplace(threads_per_group(request_) * 3 * axis_step);
  write_local_ids((*local_ids_)->data(), 3 * axis_step, axis_step);
  implicit_arguments it;
  it.dimensions = dimensions_of(request_);
  it.simd_size = request_.kernel.simd_size;
  it.local_size = request_.group_size;
  it.group_count = request_.group_count;
  for (int axis = 0; axis < 3; ++axis) {
    it.global_size[axis] = std::uint64_t{it.local_size[axis]} * it.group_count[axis];
    it.global_offset[axis] = request_.global_offset[axis];
  }
  it.local_ids = (*local_ids_)->begin();
  it.printf_buffer = printf_buffer();
  it.assert_buffer = assert_buffer();
  std::memcpy(bytes.data(), &it, std::min(sizeof it, request_.kernel.payload_start));
}

// It starts with the number of bytes that are in use.
std::uint64_t payload::printf_buffer() {
  // A call that starts just before the end may still be written whole.
  if (!printf_) store<std::uint32_t>(printf_.emplace(2 * printf_buffer_bytes)->data(), 4);
  return (*printf_)->begin();
}

std::uint64_t payload::assert_buffer() {
  if (!assert_)
    store(assert_.emplace(assert_buffer_bytes)->data(),
          assert_header{assert_buffer_bytes, 0, sizeof(assert_header)});
  return (*assert_)->begin();
}

void payload::collect_output(launch_result &result) const {
  const auto all = live_allocations();
  global_memory memory(*all);
  if (printf_) {
    const std::uint8_t *buffer = (*printf_)->data();
    const std::size_t used = load<std::uint32_t>(buffer);
    if (used > printf_buffer_bytes) throw fault("printf has overrun its buffer of 4 MiB");
    result.printed = format_printf_calls(buffer + 4, buffer + used, memory);
  }
  if (!assert_) return;
  const std::uint8_t *buffer = (*assert_)->data();
  const auto header = load<assert_header>(buffer);
  if (header.has_failed == 0) return;
  const std::size_t used = std::min<std::size_t>(header.used, assert_buffer_bytes);
  const std::string text = format_printf_calls(buffer + sizeof header, buffer + used, memory);
  result.fault = text.substr(0, text.find('\n'));
}

} // namespace pyjm::simulator
