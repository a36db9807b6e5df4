// Everything that pyjm knows about each architecture: its matrix engine, and what that engine can
// multiply. The C++ checks, the Python package and the command line all read it from here.
//
// To add an architecture, add a row to `profiles`. If its engine is new, also add a row to
// PYJM_DETAIL_ENGINES, and list its combinations in `combination_rows`.
#pragma once

#include <pyjm/rules/mad_shape.hpp>

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace pyjm::rules {

// Architectures with the same engine share their combinations and restrictions. The columns are:
//
// 1. The enumerator of `engine`. Its value is public, so a new row goes at the end.
// 2. The family, which decides the compiler that builds for it.
// 3. Whether it has 2D block loads and stores. The specification's stride and alignment rules, and
//    the checked forms, come with them.
// 4. The sub-group size of a kernel that asks for none.
// 5. All its sub-group sizes, which are powers of two. The specifications name none, so these are
//    what Intel's graphics compiler accepts. Nothing is known to restrict AMX.
//
// This is a macro so that one row gives both the enumerator and a `case` that a device can fold.
// clang-format off
#define PYJM_DETAIL_ENGINES(ROW)                                                                   \
  ROW(none,    none,   false, 16, 16)                                                              \
  ROW(xmx16,   xmx,    true,  16, 16 | 32) /* PVC and its successors */                            \
  ROW(xmx8,    xmx,    false, 8,  8)       /* DG2 and Arrow Lake H */                              \
  ROW(amx_spr, amx,    false, 16, 8 | 16 | 32)                                                     \
  ROW(amx_gnr, amx,    false, 16, 8 | 16 | 32)                                                     \
  ROW(amx_dmr, amx,    false, 16, 8 | 16 | 32)                                                     \
  ROW(sm_70,   nvidia, false, 32, 32)                                                              \
  ROW(sm_72,   nvidia, false, 32, 32)                                                              \
  ROW(sm_80,   nvidia, false, 32, 32)
// clang-format on

#define PYJM_DETAIL_ENUMERATOR(name, ...) name,
enum class engine : std::uint8_t { PYJM_DETAIL_ENGINES(PYJM_DETAIL_ENUMERATOR) };
#undef PYJM_DETAIL_ENUMERATOR

struct profile {
  std::string_view name;
  std::string_view dpcpp_name; // ocloc's name for a GPU is derived from it
  engine unit;
};

// clang-format off
inline constexpr profile profiles[] = {
    {"pvc", "intel_gpu_pvc", engine::xmx16},
    {"bmg", "intel_gpu_bmg_g21", engine::xmx16},
    {"bmg_g31", "intel_gpu_bmg_g31", engine::xmx16},
    {"lnl", "intel_gpu_lnl_m", engine::xmx16},
    {"ptl", "intel_gpu_ptl_h", engine::xmx16},
    {"ptl_u", "intel_gpu_ptl_u", engine::xmx16},
    {"wcl", "intel_gpu_wcl", engine::xmx16},
    {"nvl_s", "intel_gpu_nvl_s", engine::xmx16},
    {"nvl_u", "intel_gpu_nvl_u", engine::xmx16},
    {"nvl_p", "intel_gpu_nvl_p", engine::xmx16},
    {"cri", "intel_gpu_cri", engine::xmx16},
    {"dg2", "intel_gpu_dg2_g10", engine::xmx8},
    {"dg2_g11", "intel_gpu_dg2_g11", engine::xmx8},
    {"dg2_g12", "intel_gpu_dg2_g12", engine::xmx8},
    {"arl_h", "intel_gpu_arl_h", engine::xmx8},
    {"spr", "intel_cpu_spr", engine::amx_spr},
    {"gnr", "intel_cpu_gnr", engine::amx_gnr},
    {"dmr", "intel_cpu_dmr", engine::amx_dmr},
    {"sm_70", "nvidia_gpu_sm_70", engine::sm_70},
    {"sm_72", "nvidia_gpu_sm_72", engine::sm_72},
    {"sm_75", "nvidia_gpu_sm_75", engine::sm_72},
    {"sm_80", "nvidia_gpu_sm_80", engine::sm_80},
    {"sm_86", "nvidia_gpu_sm_86", engine::sm_80},
    {"sm_87", "nvidia_gpu_sm_87", engine::sm_80},
    {"sm_89", "nvidia_gpu_sm_89", engine::sm_80},
    {"sm_90", "nvidia_gpu_sm_90", engine::sm_80},
    {"sm_90a", "nvidia_gpu_sm_90a", engine::sm_80},
};
// clang-format on

namespace detail {

class engine_set {
public:
  constexpr engine_set(std::initializer_list<engine> units) {
    for (const engine unit : units) bits_ |= 1U << static_cast<int>(unit);
  }
  constexpr bool has(engine unit) const { return ((bits_ >> static_cast<int>(unit)) & 1U) != 0; }

private:
  std::uint32_t bits_ = 0;
};

struct combination_row {
  engine_set engines;
  mad_shape shape; // M, N, K
  mad_types types; // A, B, C, D
};

constexpr dimension up_to(int size) {
  return {size, true};
}

inline constexpr element bf16 = element::bf16, fp16 = element::fp16, tf32 = element::tf32,
                         fp32 = element::fp32, fp64 = element::fp64, int8 = element::int8,
                         uint8 = element::uint8, int32 = element::int32;

inline constexpr engine_set since_spr{engine::amx_spr, engine::amx_gnr, engine::amx_dmr};
inline constexpr engine_set since_gnr{engine::amx_gnr, engine::amx_dmr};
inline constexpr engine_set since_dmr{engine::amx_dmr};
inline constexpr engine_set since_sm_70{engine::sm_70, engine::sm_72, engine::sm_80};
inline constexpr engine_set since_sm_72{engine::sm_72, engine::sm_80};
inline constexpr engine_set since_sm_80{engine::sm_80};

// Intel's combinations are in the order in which the runtime reports them, since programs take the
// first one that suits them.
inline constexpr combination_row combination_rows[] = {
    {{engine::xmx16}, {up_to(8), {16}, {32}}, {uint8, uint8, int32, int32}},
    {{engine::xmx16}, {up_to(8), {16}, {32}}, {uint8, int8, int32, int32}},
    {{engine::xmx16}, {up_to(8), {16}, {32}}, {int8, uint8, int32, int32}},
    {{engine::xmx16}, {up_to(8), {16}, {32}}, {int8, int8, int32, int32}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {fp16, fp16, fp16, fp32}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {fp16, fp16, fp32, fp16}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {fp16, fp16, fp16, fp16}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {up_to(8), {16}, {16}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {{16}, {16}, {16}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {{1}, {64}, {16}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {{32}, {64}, {16}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {{1}, {64}, {32}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {bf16, bf16, fp32, fp32}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {bf16, bf16, bf16, fp32}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {bf16, bf16, fp32, bf16}},
    {{engine::xmx16}, {{32}, {64}, {32}}, {bf16, bf16, bf16, bf16}},
    {{engine::xmx16}, {up_to(8), {16}, {8}}, {tf32, tf32, fp32, fp32}},

    {{engine::xmx8}, {up_to(8), {8}, {32}}, {uint8, uint8, int32, int32}},
    {{engine::xmx8}, {up_to(8), {8}, {32}}, {uint8, int8, int32, int32}},
    {{engine::xmx8}, {up_to(8), {8}, {32}}, {int8, uint8, int32, int32}},
    {{engine::xmx8}, {up_to(8), {8}, {32}}, {int8, int8, int32, int32}},
    {{engine::xmx8}, {up_to(8), {8}, {16}}, {fp16, fp16, fp32, fp32}},
    {{engine::xmx8}, {up_to(8), {8}, {16}}, {bf16, bf16, fp32, fp32}},
    // The specification lists this shape for fp16 too, but the runtime does not report it.
    {{engine::xmx8}, {{32}, {32}, {16}}, {bf16, bf16, fp32, fp32}},

    {since_spr, {up_to(16), up_to(16), up_to(64)}, {uint8, uint8, int32, int32}},
    {since_spr, {up_to(16), up_to(16), up_to(64)}, {uint8, int8, int32, int32}},
    {since_spr, {up_to(16), up_to(16), up_to(64)}, {int8, uint8, int32, int32}},
    {since_spr, {up_to(16), up_to(16), up_to(64)}, {int8, int8, int32, int32}},
    {since_spr, {up_to(16), up_to(16), up_to(32)}, {bf16, bf16, fp32, fp32}},
    {since_gnr, {up_to(16), up_to(16), up_to(32)}, {fp16, fp16, fp32, fp32}},
    {since_dmr, {up_to(16), up_to(16), up_to(16)}, {tf32, tf32, fp32, fp32}},

    {since_sm_70, {{16}, {16}, {16}}, {fp16, fp16, fp32, fp32}},
    {since_sm_70, {{16}, {16}, {16}}, {fp16, fp16, fp16, fp32}},
    {since_sm_70, {{16}, {16}, {16}}, {fp16, fp16, fp32, fp16}},
    {since_sm_70, {{16}, {16}, {16}}, {fp16, fp16, fp16, fp16}},
    {since_sm_72, {{16}, {16}, {16}}, {int8, int8, int32, int32}},
    {since_sm_72, {{16}, {16}, {16}}, {uint8, uint8, int32, int32}},
    {since_sm_80, {{16}, {16}, {16}}, {bf16, bf16, fp32, fp32}},
    {since_sm_70, {{8}, {32}, {16}}, {fp16, fp16, fp32, fp32}},
    {since_sm_70, {{8}, {32}, {16}}, {fp16, fp16, fp16, fp32}},
    {since_sm_70, {{8}, {32}, {16}}, {fp16, fp16, fp32, fp16}},
    {since_sm_70, {{8}, {32}, {16}}, {fp16, fp16, fp16, fp16}},
    {since_sm_72, {{8}, {32}, {16}}, {int8, int8, int32, int32}},
    {since_sm_72, {{8}, {32}, {16}}, {uint8, uint8, int32, int32}},
    {since_sm_80, {{8}, {32}, {16}}, {bf16, bf16, fp32, fp32}},
    {since_sm_70, {{32}, {8}, {16}}, {fp16, fp16, fp32, fp32}},
    {since_sm_70, {{32}, {8}, {16}}, {fp16, fp16, fp16, fp32}},
    {since_sm_70, {{32}, {8}, {16}}, {fp16, fp16, fp32, fp16}},
    {since_sm_70, {{32}, {8}, {16}}, {fp16, fp16, fp16, fp16}},
    {since_sm_72, {{32}, {8}, {16}}, {int8, int8, int32, int32}},
    {since_sm_72, {{32}, {8}, {16}}, {uint8, uint8, int32, int32}},
    {since_sm_80, {{32}, {8}, {16}}, {bf16, bf16, fp32, fp32}},
    {since_sm_80, {{16}, {16}, {8}}, {tf32, tf32, fp32, fp32}},
    {since_sm_80, {{8}, {8}, {4}}, {fp64, fp64, fp64, fp64}},
};

enum class engine_family : std::uint8_t { none, xmx, amx, nvidia };

struct engine_traits {
  engine_family family = engine_family::none;
  bool has_block_io = false;
  int default_sub_group_size = 0;
  int sub_group_sizes = 0; // the bitwise or of them all
};

constexpr engine_traits traits_of(engine unit) {
#define PYJM_DETAIL_CASE(name, family, ...)                                                        \
  case engine::name: return {engine_family::family, __VA_ARGS__};
  // NOLINTNEXTLINE(bugprone-branch-clone): some engines differ only in their combinations
  switch (unit) { PYJM_DETAIL_ENGINES(PYJM_DETAIL_CASE) }
#undef PYJM_DETAIL_CASE
  return {};
}

constexpr int smallest_sub_group_size(engine unit) {
  const int sizes = traits_of(unit).sub_group_sizes;
  return sizes & -sizes; // the lowest bit that is set
}

} // namespace detail

constexpr bool is_amx(engine unit) {
  return detail::traits_of(unit).family == detail::engine_family::amx;
}

constexpr bool is_nvidia(engine unit) {
  return detail::traits_of(unit).family == detail::engine_family::nvidia;
}

constexpr bool has_block_io(engine unit) {
  return detail::traits_of(unit).has_block_io;
}

constexpr int default_sub_group_size(engine unit) {
  return detail::traits_of(unit).default_sub_group_size;
}

constexpr bool allows_sub_group_size(engine unit, int lanes) {
  const bool is_power_of_two = lanes > 0 && (lanes & (lanes - 1)) == 0;
  return is_power_of_two && (detail::traits_of(unit).sub_group_sizes & lanes) != 0;
}

// engine::none for a name that has no profile.
constexpr engine engine_of(std::string_view arch) {
  for (const profile &entry : profiles)
    if (arch == entry.name || arch == entry.dpcpp_name) return entry.unit;
  return engine::none;
}

} // namespace pyjm::rules
