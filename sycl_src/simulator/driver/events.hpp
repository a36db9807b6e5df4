// Events and fences, which are flags that the host can wait for.
#pragma once

#include "api.hpp"

#include <atomic>
#include <cstdint>

namespace pyjm::driver {

std::uint64_t nanoseconds_now();

struct flag {
  std::atomic<bool> is_set{false};
  ze_result_t wait(std::uint64_t nanoseconds) const;
};

} // namespace pyjm::driver

// NOLINTBEGIN(bugprone-reserved-identifier): Level Zero's names
struct _ze_fence_handle_t : pyjm::driver::flag {};

struct _ze_event_handle_t : pyjm::driver::flag {
  ze_kernel_timestamp_data_t times{};
};
// NOLINTEND(bugprone-reserved-identifier)
