// Reporting once per call site: a table of keys, in which the first work-item to arrive wins.
#pragma once

#include <pyjm/checks/log.hpp>
#include <pyjm/checks/site.hpp>

#include <sycl/atomic_ref.hpp>

namespace pyjm::detail::checks {

PYJM_INLINE auto atomic(std::uint64_t &word) {
  return sycl::atomic_ref<std::uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::device,
                          sycl::access::address_space::global_space>(word);
}

// Never 0. The rules are part of it, so that a warning cannot hide a later error on the same line.
PYJM_INLINE std::uint64_t key_of(const char *file, int line, std::int64_t called,
                                 std::uint32_t broken) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const std::uint64_t call =
      static_cast<std::uint64_t>(line) << 40 | static_cast<std::uint64_t>(called) << 32 | broken;
  return (reinterpret_cast<std::uint64_t>(file) * golden_ratio + call) * golden_ratio | 1;
}

PYJM_INLINE std::uint32_t home_of(std::uint64_t key) {
  return (key >> 48) % record_count;
}

enum class claim : std::uint8_t { won, lost, table_full };

PYJM_INLINE claim try_claim(std::uint64_t *keys, std::uint64_t key) {
#pragma nounroll
  for (std::uint32_t probe = 0; probe < record_count; ++probe) {
    std::uint64_t found = 0;
    if (atomic(keys[(home_of(key) + probe) % record_count]).compare_exchange_strong(found, key))
      return claim::won;
    if (found == key) return claim::lost;
  }
  return claim::table_full;
}

} // namespace pyjm::detail::checks
