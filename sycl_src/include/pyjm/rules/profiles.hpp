// The architectures that have matrix hardware, by their short names and by DPC++'s.
#pragma once

#include <cstdint>
#include <string_view>

namespace pyjm::rules {

// Architectures with the same engine share their combinations and restrictions.
enum class engine : std::uint8_t {
  none,
  xmx16, // PVC and its successors: 16 lanes wide, with 2D block loads and stores
  xmx8,  // DG2 and Arrow Lake H
  amx_spr,
  amx_gnr,
  amx_dmr,
  sm_70,
  sm_72,
  sm_80,
};

constexpr bool is_amx(engine unit) {
  return unit >= engine::amx_spr && unit <= engine::amx_dmr;
}

constexpr bool is_nvidia(engine unit) {
  return unit >= engine::sm_70;
}

// The specification's stride and alignment rules, and the checked forms, come with 2D block IO.
constexpr bool has_block_io(engine unit) {
  return unit == engine::xmx16;
}

constexpr int default_sub_group_size(engine unit) {
  if (is_nvidia(unit)) return 32;
  return unit == engine::xmx8 ? 8 : 16;
}

// The specifications name no sizes. These are what Intel's graphics compiler accepts; nothing is
// known to restrict AMX, so it gets all the sizes that pyjm supports.
constexpr bool allows_sub_group_size(engine unit, int lanes) {
  if (is_amx(unit)) return lanes == 8 || lanes == 16 || lanes == 32;
  return lanes == default_sub_group_size(unit) || (unit == engine::xmx16 && lanes == 32);
}

struct profile {
  std::string_view name;
  std::string_view dpcpp_name;
  engine unit;
};

inline constexpr profile profiles[] = {
    {"pvc", "intel_gpu_pvc", engine::xmx16},         {"bmg", "intel_gpu_bmg_g21", engine::xmx16},
    {"bmg_g31", "intel_gpu_bmg_g31", engine::xmx16}, {"lnl", "intel_gpu_lnl_m", engine::xmx16},
    {"ptl", "intel_gpu_ptl_h", engine::xmx16},       {"ptl_u", "intel_gpu_ptl_u", engine::xmx16},
    {"wcl", "intel_gpu_wcl", engine::xmx16},         {"nvl_s", "intel_gpu_nvl_s", engine::xmx16},
    {"nvl_u", "intel_gpu_nvl_u", engine::xmx16},     {"nvl_p", "intel_gpu_nvl_p", engine::xmx16},
    {"cri", "intel_gpu_cri", engine::xmx16},         {"dg2", "intel_gpu_dg2_g10", engine::xmx8},
    {"dg2_g11", "intel_gpu_dg2_g11", engine::xmx8},  {"dg2_g12", "intel_gpu_dg2_g12", engine::xmx8},
    {"arl_h", "intel_gpu_arl_h", engine::xmx8},      {"spr", "intel_cpu_spr", engine::amx_spr},
    {"gnr", "intel_cpu_gnr", engine::amx_gnr},       {"dmr", "intel_cpu_dmr", engine::amx_dmr},
    {"sm_70", "nvidia_gpu_sm_70", engine::sm_70},    {"sm_72", "nvidia_gpu_sm_72", engine::sm_72},
    {"sm_75", "nvidia_gpu_sm_75", engine::sm_72},    {"sm_80", "nvidia_gpu_sm_80", engine::sm_80},
    {"sm_86", "nvidia_gpu_sm_86", engine::sm_80},    {"sm_87", "nvidia_gpu_sm_87", engine::sm_80},
    {"sm_89", "nvidia_gpu_sm_89", engine::sm_80},    {"sm_90", "nvidia_gpu_sm_90", engine::sm_80},
    {"sm_90a", "nvidia_gpu_sm_90a", engine::sm_80},
};

// engine::none for a name that has no profile.
constexpr engine engine_of(std::string_view arch) {
  for (const profile &entry : profiles)
    if (arch == entry.name || arch == entry.dpcpp_name) return entry.unit;
  return engine::none;
}

} // namespace pyjm::rules
