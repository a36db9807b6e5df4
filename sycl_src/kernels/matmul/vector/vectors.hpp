// Values that fill one of the CPU's vector registers, and what needs no special instruction.
//
// The vector route runs in work-groups of one work-item, and spells out its vectors: the driver's
// own vectoriser turns sub-group code into gathers and spills on AVX-512.
#pragma once

#include <entry.hpp>
#include <pyjm/tile/convert.hpp>

#include <utility>

// The 32-bit lanes of a register: 8 for AVX2, and 16 for AVX-512.
#ifndef PYJM_VECTOR_LANES
#define PYJM_VECTOR_LANES 8
#endif

// An array of vectors stays in registers only if the loops over it are unrolled.
#define PYJM_UNROLLED _Pragma("unroll")
#define PYJM_ROLLED _Pragma("nounroll")

namespace pyjm::kernels::x86 {

inline constexpr index lanes = PYJM_VECTOR_LANES;
inline constexpr index cache_line = 64; // bytes

static_assert(lanes == 8 || lanes == 16, "PYJM_VECTOR_LANES must be 8 or 16");

// What a vector holds in place of T. It holds a bfloat16 as its bits.
template <typename T>
using lane_t = std::conditional_t<std::is_same_v<T, bfloat16>, std::uint16_t,
                                  std::conditional_t<std::is_same_v<T, half>, _Float16, T>>;

template <typename Lane> using lanes_of = Lane __attribute__((ext_vector_type(lanes)));
template <typename T> using vector = lanes_of<lane_t<T>>;
using words = vector<std::uint32_t>;

template <typename To, typename From> PYJM_INLINE To same_bits(From value) {
  return __builtin_bit_cast(To, value);
}

template <typename T> PYJM_INLINE vector<T> broadcast(T value) {
  return same_bits<lane_t<T>>(value);
}

template <typename T> struct __attribute__((packed, may_alias)) unaligned {
  vector<T> value;
};

template <typename T> PYJM_INLINE vector<T> load(const void *from) {
  return static_cast<const unaligned<T> *>(from)->value;
}

template <typename T> PYJM_INLINE void store(T *to, vector<T> value) {
  reinterpret_cast<unaligned<T> *>(to)->value = value;
}

// In a loop over strided cells, this keeps the driver from making gathers and scatters, which are
// slower than the loop on many CPUs.
PYJM_INLINE void stay_scalar() {
  asm volatile("");
}

// Calls `main_loop` once. The driver gives its registers to the most deeply nested loops, and would
// keep the staging loops' constants in them. So this adds two loops whose length it cannot see.
template <typename Loop> PYJM_INLINE void as_the_hottest_loop(const Loop &main_loop) {
  index trips = 1; // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("" : "=r"(trips) : "0"(trips));
  __builtin_assume(trips > 0);
  PYJM_ROLLED
  for (index outer = 0; outer < trips; ++outer) {
    PYJM_ROLLED
    for (index inner = 0; inner < trips; ++inner) main_loop();
  }
}

template <typename T> PYJM_INLINE vector<T> load_strided(const T *from, index stride) {
  if (stride == 1) return load<T>(from);
  if (stride == 0) return broadcast(*from);
  lane_t<T> values[lanes];
  PYJM_ROLLED
  for (index lane = 0; lane < lanes; ++lane, from += stride) {
    stay_scalar();
    values[lane] = same_bits<lane_t<T>>(*from);
  }
  return load<T>(values);
}

// A hint, which cannot fault, so the address may lie outside every array.
PYJM_INLINE void prefetch([[maybe_unused]] const void *address) {
  asm volatile("prefetcht0 (%0)" : : "r"(reinterpret_cast<std::uintptr_t>(address)));
}

template <typename T> PYJM_INLINE void prefetch(const T *first, index count) {
  constexpr index per_line = cache_line / sizeof(T);
  PYJM_ROLLED
  for (index at = 0; at < count; at += per_line) prefetch(first + at);
}

// `detail::round_mantissa`, in every lane.
template <int Dropped> PYJM_INLINE words round_mantissa(words bits) {
  constexpr std::uint32_t low = (1U << Dropped) - 1;
  constexpr std::int32_t infinity = 0x7F800000;
  constexpr std::uint32_t quiet = 0x00400000;
  const auto is_nan = same_bits<vector<std::int32_t>>(bits & 0x7FFFFFFF) > infinity;
  return (is_nan ? bits | quiet : bits + (low >> 1) + ((bits >> Dropped) & 1)) & ~low;
}

// `convert`, in every lane.
template <typename To, typename From> PYJM_INLINE vector<To> convert_lanes(vector<From> value) {
  constexpr int dropped = detail::bf16_dropped_bits;
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, bfloat16>) {
    const words bits = __builtin_convertvector(value, words) << dropped;
    return convert_lanes<To, float>(same_bits<vector<float>>(bits));
  } else if constexpr (std::is_same_v<To, bfloat16>) {
    const auto bits = same_bits<words>(convert_lanes<float, From>(value));
    return __builtin_convertvector(round_mantissa<dropped>(bits) >> dropped, vector<To>);
  } else {
    return __builtin_convertvector(value, vector<To>);
  }
}

template <index Run, index... Lane>
PYJM_INLINE void exchange_runs(words &first, words &second,
                               std::integer_sequence<index, Lane...> /*lanes*/) {
  const words upper =
      __builtin_shufflevector(first, second, ((Lane & Run) != 0 ? lanes + Lane - Run : Lane)...);
  second =
      __builtin_shufflevector(first, second, ((Lane & Run) != 0 ? lanes + Lane : Lane + Run)...);
  first = upper;
}

// Swaps the odd runs of `Run` lanes in `first` with the even ones in `second`.
template <index Run> PYJM_INLINE void exchange_runs(words &first, words &second) {
  exchange_runs<Run>(first, second, std::make_integer_sequence<index, lanes>{});
}

template <index Run = 1> PYJM_INLINE void transpose(words (&square)[lanes]) {
  PYJM_UNROLLED
  for (index row = 0; row < lanes; ++row)
    if ((row & Run) == 0) exchange_runs<Run>(square[row], square[row | Run]);
  if constexpr (2 * Run < lanes) transpose<2 * Run>(square);
}

} // namespace pyjm::kernels::x86
