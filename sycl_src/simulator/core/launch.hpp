// Running a kernel.
#pragma once

#include "program.hpp"
#include "tally.hpp"

#include <functional>

namespace pyjm::simulator {

constexpr std::size_t most_local_bytes = 128 << 10;
constexpr std::size_t printf_buffer_bytes = 4 << 20;

using extents = std::array<std::uint32_t, 3>; // x, y and z

struct kernel_argument {
  std::size_t size = 0; // of the value, or of the local memory that is asked for
  std::vector<std::uint8_t> value;
};

struct launch_request {
  const program &module;
  const kernel_code &kernel;
  const std::vector<kernel_argument> &arguments;
  extents group_size, group_count, global_offset;
  std::function<bool()> is_interrupted;
};

struct launch_result {
  tally counts;
  std::string printed;
  std::string fault; // what ended it early, and where
};

launch_result launch(const launch_request &);

// Its offset, as the labels in a listing count it, and its text.
std::string describe(const instruction &);

} // namespace pyjm::simulator
