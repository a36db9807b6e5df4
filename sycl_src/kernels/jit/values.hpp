// What a kernel computes from tiles. A joint_matrix has no booleans, no row sums and no operation
// on three tiles, so the elements are taken out into plain variables.
//
// Lane i holds columns i, i + lanes and so on, of every row. A single column is held by all lanes.
// So any two such values pair up, or broadcast, with no exchange between lanes.
#pragma once

#include <jit/ufuncs.hpp>

#include <sycl/group_algorithm.hpp>

#if PYJM_PORTABLE
#define PYJM_JIT_SLOT_LOOP PYJM_TILE_LOOP
#else
#define PYJM_JIT_SLOT_LOOP _Pragma("unroll") // a GPU's registers have no index
#endif

namespace pyjm::jit {

inline constexpr int lanes = config::sub_group_size;

// One of the elements that this lane holds.
struct slot {
  int32_t row, col;
  int part;    // which of this lane's columns
  bool exists; // the last lanes have no column in a narrow tile
};

// `T` is float, int32_t or bool.
template <typename T, int Rows, int Cols> struct values {
  static constexpr int parts = (Cols + lanes - 1) / lanes;
  T held[Rows][parts];

  static PYJM_INLINE slot slot_at(int row, int part) {
    const auto lane = static_cast<int32_t>(this_sub_group().get_local_linear_id());
    const int32_t col = Cols == 1 ? 0 : part * lanes + lane;
    return {row, col, part, Cols % lanes == 0 || col < Cols};
  }

  template <typename Visit> static PYJM_INLINE void for_each_slot(Visit &&visit) {
    PYJM_JIT_SLOT_LOOP
    for (int index = 0; index < Rows * parts; ++index) visit(slot_at(index / parts, index % parts));
  }

  // `at` may be a slot of larger values, to which these broadcast.
  PYJM_INLINE T operator[](slot at) const {
    return held[Rows == 1 ? 0 : at.row][parts == 1 ? 0 : at.part];
  }

  template <typename Element> PYJM_INLINE void set(Element &&element) {
    for_each_slot([&](slot at) PYJM_INLINE_LAMBDA { held[at.row][at.part] = element(at); });
  }
};

enum class reduction : std::uint8_t { sum, max, min };

template <reduction Kind, typename T> PYJM_INLINE T combine(T a, T b) {
  if constexpr (Kind == reduction::max) return np::maximum(a, b);
  else if constexpr (Kind == reduction::min) return np::minimum(a, b);
  else if constexpr (std::is_integral_v<T>) return np::add(a, b);
  else return a + b;
}

template <reduction Kind, typename T> PYJM_INLINE T combine_lanes(T own) {
  const auto group = this_sub_group();
  if constexpr (Kind == reduction::sum && std::is_integral_v<T>) {
    return np::from_bits(sycl::reduce_over_group(group, np::bits_of(own), sycl::plus<>()));
  } else if constexpr (Kind == reduction::sum) {
    return sycl::reduce_over_group(group, own, sycl::plus<>());
  } else {
    using extreme = std::conditional_t<Kind == reduction::max, sycl::maximum<>, sycl::minimum<>>;
    const T result = sycl::reduce_over_group(group, own, extreme());
    // A driver may drop a NaN, which NumPy passes on.
    if constexpr (std::is_integral_v<T>) return result;
    else return sycl::any_of_group(group, sycl::isnan(own)) ? not_a_number<T> : result;
  }
}

// Along axis 0. `T` is float or int32_t.
template <reduction Kind, typename T, int Rows, int Cols>
PYJM_INLINE values<T, 1, Cols> reduce_each_column(const values<T, Rows, Cols> &all) {
  values<T, 1, Cols> result;
  result.set([&](slot at) PYJM_INLINE_LAMBDA {
    T total = all.held[0][at.part];
    PYJM_JIT_SLOT_LOOP
    for (int row = 1; row < Rows; ++row) total = combine<Kind>(total, all.held[row][at.part]);
    return total;
  });
  return result;
}

// Along axis 1.
template <reduction Kind, typename T, int Rows, int Cols>
PYJM_INLINE values<T, Rows, 1> reduce_each_row(const values<T, Rows, Cols> &all) {
  if constexpr (Cols == 1) return all;
  values<T, Rows, 1> result;
  result.set([&](slot at) PYJM_INLINE_LAMBDA {
    // What a lane with no column contributes must change nothing.
    T nothing = 0;
    if constexpr (Kind != reduction::sum && Cols % lanes != 0)
      nothing = sycl::group_broadcast(this_sub_group(), all.held[at.row][0]);
    const auto element = [&](int part) PYJM_INLINE_LAMBDA {
      return all.slot_at(at.row, part).exists ? all.held[at.row][part] : nothing;
    };
    T total = element(0);
    PYJM_JIT_SLOT_LOOP
    for (int part = 1; part < all.parts; ++part) total = combine<Kind>(total, element(part));
    return combine_lanes<Kind>(total);
  });
  return result;
}

// The broadcast tells a compiler that all lanes agree, so that a branch on it needs no masks.
template <typename T> PYJM_INLINE T only_element(const values<T, 1, 1> &one) {
  return sycl::group_broadcast(this_sub_group(), one.held[0][0]);
}

} // namespace pyjm::jit
