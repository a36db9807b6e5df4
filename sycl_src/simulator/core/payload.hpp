// What the driver prepares for a launch, and the kernel's prologue loads into registers.
#pragma once

#include "launch.hpp"

#include <optional>

namespace pyjm::simulator {

class payload {
public:
  // `hardware_threads` is how many may run at once, each with private memory of its own.
  payload(const launch_request &, std::size_t hardware_threads);

  // Adds what the kernel printed to the result, and a failed assertion as its fault.
  void collect_output(launch_result &) const;

  bounded_memory bytes;
  std::size_t local_bytes = 0; // the kernel's own, and its arguments'

private:
  void write_field(const payload_field &);
  void write_implicit_arguments();
  void write_local_ids(std::uint8_t *first, std::size_t thread_step, std::size_t axis_step) const;
  std::uint64_t printf_buffer();
  std::uint64_t assert_buffer();

  const launch_request &request_;
  std::size_t hardware_threads_;
  std::optional<owned_memory> printf_, assert_, private_, local_ids_;
};

inline std::size_t work_items_in(const extents &group) {
  return std::size_t{group[0]} * group[1] * group[2];
}

inline std::size_t threads_per_group(const launch_request &it) {
  return (work_items_in(it.group_size) + it.kernel.simd_size - 1) / it.kernel.simd_size;
}

} // namespace pyjm::simulator
