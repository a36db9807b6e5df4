// D = A * B + C on portable tiles: from C, along ascending K, as the hardware does it.
#pragma once

#include <pyjm/backend/portable/exchange.hpp>

namespace pyjm::detail::portable {

// A tf32 tile keeps all 32 bits, and the multiplication ignores the low ones.
template <typename T, typename Wide> PYJM_INLINE auto as_factor(Wide value) {
  if constexpr (std::is_same_v<T, precision::tf32>) return truncate_to_tf32(value);
  else if constexpr (std::is_same_v<T, std::uint16_t>) // the bits of a bf16
    return sycl::bit_cast<float>(static_cast<std::uint32_t>(value) << bf16_dropped_bits);
  else return value;
}

template <typename Wide> PYJM_INLINE Wide multiply_add(Wide a, Wide b, Wide sum) {
  if constexpr (std::is_integral_v<Wide>) // unsigned, since integers must wrap
    return static_cast<Wide>(static_cast<std::uint32_t>(a * b) + static_cast<std::uint32_t>(sum));
  // Left for the compiler to fuse: the CPU device calls libm once for each lane for __builtin_fma.
  else return a * b + sum;
}

// A(row, k) and B(k, col), for the row and column that this lane holds in `slot` of D.
template <std::size_t M, std::size_t N, typename D, typename Group, typename A, typename B>
PYJM_INLINE auto factors(Group group, lanes lane, const A &a, const B &b, std::uint32_t slot,
                         std::uint32_t k) {
  struct pair {
    wide_t<typename A::element_type> a, b;
  };
  const held_element first = D::element_in(slot, 0, lane.count);
  if (D::has_whole_rows(lane.count))
    return pair{broadcast(group, lane, a, first.row, k),
                wide_slot(b, B::holder_of(k, first.col, lane.count).slot)};

  // The slot spans several rows, and B's column is in another lane.
  const held_element own = D::element_in(slot, lane.own, lane.count);
  const held_element last = D::element_in(slot, lane.count - 1, lane.count);
  pair found{};
  for (std::uint32_t row = first.row; row <= last.row && row < M; ++row) {
    const auto value = broadcast(group, lane, a, row, k);
    found.a = row == own.row ? value : found.a;
  }
  found.b =
      gather(group, b, B::holder_of(k, own.col, lane.count), B::holder_of(k, 0, lane.count).slot,
             B::holder_of(k, N - 1, lane.count).slot, B::cell_size);
  return found;
}

template <std::size_t M, std::size_t N, std::size_t K, typename Group, typename D, typename A,
          typename B, typename C>
PYJM_INLINE void mad(Group group, D &d, const A &a, const B &b, const C &c) {
  const lanes lane(group);
  const std::uint32_t slots = D::slots(lane.count);
  wide_t<typename D::element_type> sums[D::capacity];
  PYJM_TILE_LOOP
  for (std::uint32_t slot = 0; slot < slots; ++slot) sums[slot] = wide_slot(c, slot);
  PYJM_TILE_LOOP
  for (std::uint32_t k = 0; k < K; ++k) {
    PYJM_TILE_LOOP
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
      const auto factor = factors<M, N, D>(group, lane, a, b, slot, k);
      sums[slot] = multiply_add(as_factor<typename A::element_type>(factor.a),
                                as_factor<typename B::element_type>(factor.b), sums[slot]);
    }
  }
  PYJM_TILE_LOOP
  for (std::uint32_t slot = 0; slot < slots; ++slot)
    d.values[slot] = convert<storage_t<typename D::element_type>>(sums[slot]);
}

} // namespace pyjm::detail::portable
