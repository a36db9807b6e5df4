// Modules and kernels.
#pragma once

#include "api.hpp"

#include "../core/launch.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): Level Zero's names
struct _ze_module_handle_t {
  std::string binary; // as ocloc wrote it
  std::shared_ptr<const pyjm::simulator::program> code;
};

struct _ze_kernel_handle_t {
  std::shared_ptr<const pyjm::simulator::program> module;
  const pyjm::simulator::kernel_code *code;
  std::vector<pyjm::simulator::kernel_argument> arguments;
  pyjm::simulator::extents group_size{1, 1, 1};
  pyjm::simulator::extents global_offset{};
};
// NOLINTEND(bugprone-reserved-identifier)
