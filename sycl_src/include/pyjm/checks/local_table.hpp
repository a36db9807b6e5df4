// What the checks know of one work-group's local memory. The table lies in local memory itself.
//
// No header can see a kernel's start, its barriers or its plain stores. So instrument.hpp adds the
// code for those to the kernel's SPIR-V, and local_memory.hpp reads what that code leaves here.
#pragma once

#include <pyjm/checks/log.hpp>

namespace pyjm::detail::checks {

// Local memory starts out as garbage, which must not pass for either of the last two.
enum class local_knowledge : std::uint64_t {
  none = 0,
  bounds = 0x7079'6A6D'0B0D'5A01,
  bounds_and_barriers = 0x7079'6A6D'0B0D'5A02,
};

inline constexpr int local_region_count = 32;
inline constexpr int local_parameter_count = 16;
inline constexpr int logged_access_count = 64;
inline constexpr int sampled_sub_group_count = 32;
inline constexpr int samples_per_sub_group = 8;

// The parameter that instrument.hpp appends to a kernel: the bytes of each local argument.
struct local_sizes {
  std::uint32_t bytes[local_parameter_count];
};

// A tile's load or store. Addresses have only their low 32 bits.
struct local_access {
  std::uint32_t first, pitch, line;
  std::uint16_t row_bytes;
  std::uint8_t rows, sub_group;
};

struct access_counts {
  std::uint32_t reserved;                          // it goes on counting when the list is full
  std::uint32_t written[logged_access_count / 32]; // a bit for each entry that is complete
};

// Its size is a multiple of any alignment that a driver gives to local memory.
struct alignas(256) local_table {
  local_knowledge knowledge;
  std::uint64_t regions_used;
  allocation regions[local_region_count]; // the kernel's local arguments and variables

  // The rest covers the time since the last barrier. The first index is 0 for loads, 1 for stores.
  access_counts counts[2];
  local_access accesses[2][logged_access_count];
  // Some of the addresses that each sub-group has written with plain stores, or 0.
  std::uint32_t samples[sampled_sub_group_count][samples_per_sub_group];
};

} // namespace pyjm::detail::checks
