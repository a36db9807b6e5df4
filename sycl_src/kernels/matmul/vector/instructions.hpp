// The four ways to multiply and add. Each instruction stands in one small function, beside a twin
// in plain C++. With `Twin`, any variant runs on any CPU, which is how they are all tested.
//
// Operands arrive as packed words: the 1, 2 or 4 neighbours along K that fit in 32 bits. An
// instruction that takes fewer at a time splits each word into `parts`. Each way has:
//
//   sum               the type of an accumulator's lanes; integers are unsigned, so that they wrap
//   part<T>(w, i)     part i of the packed words w, whose elements have the type T
//   mad(sums, a, b)   adds the products of the values in each lane of a and b to that lane of sums
//   a_flip            the bits to flip in each word of A before that
//   flushes_denormals whether it treats denormal numbers as 0
//
// An accumulator is tied to its result with "0". For a device, the compiler accepts "+v" but drops
// the tie, and the sums are then right only if both happen to get the same register.
#pragma once

#include <matmul/vector/vectors.hpp>

namespace pyjm::kernels::x86 {

// Every real operand type is exact as a float, and so is the product of two of them.
template <typename A, typename B, bool Twin> struct vfmadd231ps {
  using sum = float;
  static constexpr index parts = detail::per_word<A>;
  static constexpr std::uint32_t a_flip = 0;
  static constexpr bool flushes_denormals = false;

  template <typename T> static PYJM_INLINE words part(words packed, index which) {
    if constexpr (std::is_same_v<T, float>) {
      return round_mantissa<detail::tf32_dropped_bits>(packed);
    } else if constexpr (std::is_same_v<T, bfloat16>) {
      return which == 0 ? packed << 16 : packed & 0xFFFF0000;
    } else {
      const auto bits = convert_lanes<std::uint16_t, std::uint32_t>(packed >> (16 * which));
      return same_bits<words>(convert_lanes<float, half>(same_bits<vector<half>>(bits)));
    }
  }

  static PYJM_INLINE vector<sum> mad(vector<sum> sums, words a, words b) {
    const auto x = same_bits<vector<float>>(a);
    const auto y = same_bits<vector<float>>(b);
    if constexpr (Twin) sums += x * y;
    else asm volatile("vfmadd231ps %2, %1, %0" : "=v"(sums) : "v"(x), "v"(y), "0"(sums));
    return sums;
  }
};

// Two bfloat16 products to a lane. It adds the second one first, and rounds after each.
template <typename A, typename B, bool Twin> struct vdpbf16ps {
  static_assert(std::is_same_v<A, bfloat16> && std::is_same_v<B, bfloat16>,
                "vdpbf16ps multiplies only bfloat16");
  using sum = float;
  static constexpr index parts = 1;
  static constexpr std::uint32_t a_flip = 0;
  static constexpr bool flushes_denormals = true;

  template <typename T> static PYJM_INLINE words part(words packed, index /*which*/) {
    return packed;
  }

  static PYJM_INLINE vector<sum> mad(vector<sum> sums, words a, words b) {
    if constexpr (Twin) {
      sums = flushed(same_bits<words>(sums + flushed(a & 0xFFFF0000) * flushed(b & 0xFFFF0000)));
      sums = flushed(same_bits<words>(sums + flushed(a << 16) * flushed(b << 16)));
    } else {
      asm volatile("vdpbf16ps %2, %1, %0" : "=v"(sums) : "v"(a), "v"(b), "0"(sums));
    }
    return sums;
  }

private:
  static PYJM_INLINE vector<float> flushed(words bits) {
    return same_bits<vector<float>>((bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits);
  }
};

// The byte or the half of each word that starts at bit `first`, extended to 32 bits as T is.
template <typename T> PYJM_INLINE words extended(words packed, int first) {
  constexpr int spare = 32 - 8 * sizeof(T);
  const words at_top = packed << (spare - first);
  if constexpr (std::is_unsigned_v<T>) return at_top >> spare;
  else return same_bits<words>(same_bits<vector<std::int32_t>>(at_top) >> spare);
}

// Two products of 16-bit integers to a lane. Both kinds of byte fit in those, so signs do not
// matter, and nothing saturates.
template <typename A, typename B, bool Twin> struct vpmaddwd {
  static_assert(sizeof(A) == 1 && sizeof(B) == 1, "vpmaddwd multiplies only 8-bit integers here");
  using sum = std::uint32_t;
  static constexpr index parts = 2;
  static constexpr std::uint32_t a_flip = 0;
  static constexpr bool flushes_denormals = false;

  // Part 0 has bytes 0 and 2, and part 1 has bytes 1 and 3.
  template <typename T> static PYJM_INLINE words part(words packed, index which) {
    if constexpr (std::is_unsigned_v<T>) return (which == 0 ? packed : packed >> 8) & 0x00FF00FF;
    else return signed_odd_bytes(which == 0 ? packed << 8 : packed);
  }

  static PYJM_INLINE words mad(words sums, words a, words b) {
    if constexpr (Twin) {
      sums += extended<std::int16_t>(a, 0) * extended<std::int16_t>(b, 0) +
              extended<std::int16_t>(a, 16) * extended<std::int16_t>(b, 16);
    } else {
      words products;
      asm volatile("vpmaddwd %2, %1, %0" : "=v"(products) : "v"(a), "v"(b));
      // Left to the compiler, the additions are regrouped, and the accumulators spill.
      asm volatile("vpaddd %1, %0, %0" : "=v"(sums) : "v"(products), "0"(sums));
    }
    return sums;
  }

private:
  static PYJM_INLINE words signed_odd_bytes(words packed) {
    if constexpr (Twin)
      packed = (extended<std::int8_t>(packed, 8) & 0xFFFF) | extended<std::int8_t>(packed, 24)
                                                                 << 16;
    else asm("vpsraw $8, %1, %0" : "=v"(packed) : "v"(packed));
    return packed;
  }
};

// Four products of an unsigned and a signed byte to a lane.
//
// If A and B have the same kind of byte, flipping A's top bits gives it the other kind, and moves
// each of its values by 128. The caller undoes that: it subtracts the product of B with a row of
// zeros that was flipped in the same way.
template <typename A, typename B, bool Twin> struct vpdpbusd {
  static_assert(sizeof(A) == 1 && sizeof(B) == 1, "vpdpbusd multiplies only 8-bit integers");
  using sum = std::uint32_t;
  static constexpr index parts = 1;
  static constexpr std::uint32_t a_flip = std::is_same_v<A, B> ? 0x80808080 : 0;
  static constexpr bool flushes_denormals = false;

  template <typename T> static PYJM_INLINE words part(words packed, index /*which*/) {
    return packed;
  }

  static PYJM_INLINE words mad(words sums, words a, words b) {
    const words unsigned_bytes = std::is_signed_v<B> ? a : b;
    const words signed_bytes = std::is_signed_v<B> ? b : a;
    if constexpr (Twin) {
      PYJM_ROLLED
      for (int bit = 0; bit < 32; bit += 8)
        sums +=
            extended<std::uint8_t>(unsigned_bytes, bit) * extended<std::int8_t>(signed_bytes, bit);
    } else {
      asm volatile("vpdpbusd %2, %1, %0"
                   : "=v"(sums)
                   : "v"(unsigned_bytes), "v"(signed_bytes), "0"(sums));
    }
    return sums;
  }
};

// Looks out for operands that an instruction which flushes denormals could get wrong.
//
// A bfloat16 of at least 2^-56 is a multiple of 2^-63. Products of such values, and their sums, are
// multiples of 2^-126, and so never denormal. Any other value but 0 counts as tiny.
template <bool IsNeeded> class tiny_value_watch {
public:
  PYJM_INLINE void inspect([[maybe_unused]] words packed) {
    if constexpr (IsNeeded) {
      constexpr std::uint32_t least_safe = (127 - 56) << 7;
      // Adding 0x8000 - x to a 15-bit magnitude sets its top bit if it is at least x.
      const words magnitudes = packed & (0x7FFF * both_halves);
      const words is_nonzero = magnitudes + (0x8000 - 1) * both_halves;
      const words is_safe = magnitudes + (0x8000 - least_safe) * both_halves;
      seen_ |= is_nonzero & ~is_safe;
    }
  }

  PYJM_INLINE bool saw_any() const {
    std::uint32_t all = 0;
    PYJM_UNROLLED
    for (index lane = 0; lane < lanes; ++lane) all |= seen_[lane];
    return (all & (0x8000 * both_halves)) != 0;
  }

private:
  static constexpr std::uint32_t both_halves = 0x00010001;
  words seen_ = 0;
};

template <typename Instruction> using watch_for = tiny_value_watch<Instruction::flushes_denormals>;

} // namespace pyjm::kernels::x86
