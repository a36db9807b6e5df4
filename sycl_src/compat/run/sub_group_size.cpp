// Linked into a program by `pyjm run`: a kernel that names no sub-group size gets the profile's.
//
// -fsycl-default-sub-group-size would do, but that it also overrides the sub_group_size property.
// So the size is written into each SPIR-V module on its way to the driver.
#define CL_TARGET_OPENCL_VERSION 300

#include "interpose.hpp"
#include "local_memory.hpp"

#include <pyjm/config.hpp>

#include <CL/cl.h>

#include <cstring>
#include <set>
#include <vector>

namespace {

using words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;
constexpr std::uint32_t op_entry_point = 15;
constexpr std::uint32_t op_execution_mode = 16;
constexpr std::uint32_t op_capability = 17;
constexpr std::uint32_t mode_sub_group_size = 35;
constexpr std::uint32_t capability_sub_group_dispatch = 58;

constexpr std::uint32_t instruction(std::uint32_t opcode, std::uint32_t length) {
  return length << 16 | opcode;
}

void give_default_size(words &module) {
  std::set<std::uint32_t> unsized;
  std::size_t after_entry_points = 0;
  for (std::size_t at = header_words; at + 2 < module.size() && module[at] >> 16 != 0;
       at += module[at] >> 16) {
    const std::uint32_t opcode = module[at] & 0xFFFF;
    if (opcode == op_entry_point) {
      unsized.insert(module[at + 2]);
      after_entry_points = at + (module[at] >> 16);
    } else if (opcode == op_execution_mode && module[at + 2] == mode_sub_group_size) {
      unsized.erase(module[at + 1]);
    }
  }
  if (unsized.empty()) return;
  constexpr std::uint32_t lanes = pyjm::rules::default_sub_group_size(pyjm::config::engine);
  for (const std::uint32_t kernel : unsized)
    module.insert(module.begin() + static_cast<std::ptrdiff_t>(after_entry_points),
                  {instruction(op_execution_mode, 4), kernel, mode_sub_group_size, lanes});
  module.insert(module.begin() + header_words,
                {instruction(op_capability, 2), capability_sub_group_dispatch});
}

} // namespace

cl_program clCreateProgramWithIL(cl_context context, const void *il, std::size_t length,
                                 cl_int *errcode_ret) {
  static auto *const original =
      pyjm::run::next<decltype(clCreateProgramWithIL)>("clCreateProgramWithIL");
  words module(length / sizeof(std::uint32_t));
  std::memcpy(module.data(), il, module.size() * sizeof(std::uint32_t));
  give_default_size(module);
  pyjm::run::instrument_local_memory(module);
  return original(context, module.data(), module.size() * sizeof(std::uint32_t), errcode_ret);
}
