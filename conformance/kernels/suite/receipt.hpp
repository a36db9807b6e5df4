// How every kernel of the suite proves that it ran.
#pragma once

#include <entry.hpp>

namespace suite {

// The last statement of each work-item. The host draws a new token for each launch, so neither
// stale memory nor an earlier launch can stand in for this one.
template <int Dimensions>
PYJM_INLINE void sign_receipt(std::uint64_t *receipt, std::uint64_t token) {
  receipt[pyjm::kernels::this_item<Dimensions>().get_global_linear_id()] = token;
}

} // namespace suite
