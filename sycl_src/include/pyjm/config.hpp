// Build-time settings. Define them before including any pyjm header, the same in every file.
#pragma once

#include <pyjm/rules/profiles.hpp>

#include <algorithm>

// 1: sub-group code that runs on any device. 0: DPC++'s own joint_matrix, on matrix hardware.
#ifndef PYJM_PORTABLE
#define PYJM_PORTABLE 0
#endif

// The profile that the checks apply, such as pvc, dg2 or spr.
#ifndef PYJM_ARCH
#define PYJM_ARCH pvc
#endif

// 1: every call checks its arguments on the device.
#ifndef PYJM_CHECKS
#define PYJM_CHECKS 0
#endif

// The sub-group size of every kernel, or 0 if it varies. A portable tile then has to reserve
// storage for the smallest size, and cannot live in registers.
#ifndef PYJM_SUB_GROUP_SIZE
#define PYJM_SUB_GROUP_SIZE 0
#endif

// 1: unroll the portable back end's loops. Small tiles then run at the speed of the FMA units,
// but a 32x64x32 mad takes ten times as long to compile.
#ifndef PYJM_UNROLL
#define PYJM_UNROLL 0
#endif

#define PYJM_INLINE inline __attribute__((always_inline))
#define PYJM_INLINE_LAMBDA __attribute__((always_inline))

#if PYJM_UNROLL && PYJM_SUB_GROUP_SIZE
#define PYJM_TILE_LOOP _Pragma("unroll")
#else
#define PYJM_TILE_LOOP _Pragma("nounroll")
#endif

#define PYJM_DETAIL_QUOTE(token) #token
#define PYJM_DETAIL_TEXT(macro) PYJM_DETAIL_QUOTE(macro)

namespace pyjm::config {

inline constexpr rules::engine engine = rules::engine_of(PYJM_DETAIL_TEXT(PYJM_ARCH));
static_assert(engine != rules::engine::none,
              "PYJM_ARCH names no profile: see pyjm/rules/profiles.hpp for the names");

inline constexpr int sub_group_size = PYJM_SUB_GROUP_SIZE;

// The smallest sub-group that a portable tile has room for. A kernel that names no size gets 8
// lanes on the CPU device, whatever the profile allows.
inline constexpr int smallest_sub_group =
    sub_group_size != 0 ? sub_group_size
                        : std::min(8, rules::detail::smallest_sub_group_size(engine));

} // namespace pyjm::config
