// Violations go to a log, which Python reads and words.
#pragma once

#include <pyjm/checks/claim.hpp>
#include <pyjm/tile/pointers.hpp>

#include <sycl/ext/oneapi/free_function_queries.hpp>

#ifndef PYJM_DETAIL_LOG_ADDRESS
#include <sycl/ext/oneapi/device_global/device_global.hpp>

// Set by a kernel of the same module. The run-time compiler wants it at global scope.
inline sycl::ext::oneapi::experimental::device_global<
    std::uint64_t, decltype(sycl::ext::oneapi::experimental::properties(
                       sycl::ext::oneapi::experimental::device_image_scope))>
    pyjm_detail_log_address; // NOLINT(bugprone-throwing-static-initialization)
#define PYJM_DETAIL_LOG_ADDRESS pyjm_detail_log_address.get()
#endif

namespace pyjm::detail::checks {

PYJM_INLINE log &the_log() {
  return *reinterpret_cast<log *>(PYJM_DETAIL_LOG_ADDRESS);
}

PYJM_INLINE std::uint64_t *reported_keys() {
  return the_log().keys;
}

template <typename Group> PYJM_DETAIL_CHECK void count_operation(Group group) {
  const auto work_group = sycl::ext::oneapi::this_work_item::get_work_group<3>().get_group_id();
  const std::size_t shard = (work_group[0] + work_group[1] + work_group[2]) % counter_count;
  if (group.leader()) atomic(the_log().counters[shard].operations).fetch_add(1);
}

// An assignment would be compiled once for each field and lane.
template <typename Words> PYJM_INLINE void copy_words(const Words &source, Words &dest) {
#pragma nounroll
  for (std::size_t index = 0; index < sizeof(Words) / sizeof(std::int64_t); ++index)
    reinterpret_cast<volatile std::int64_t *>(&dest)[index] =
        reinterpret_cast<const std::int64_t *>(&source)[index];
}

// Keeps the end of a long path.
PYJM_INLINE void copy_file_name(const char *name, char *dest) {
  int length = 0;
  while (name[length] != '\0') ++length;
  const int first = length < file_name_bytes ? 0 : length - file_name_bytes + 1;
#pragma nounroll
  for (int index = first; index <= length; ++index) dest[index - first] = name[index];
}

PYJM_INLINE void report(std::uint64_t key, const char *file, const signature &call,
                        const violation &what) {
  log &shared = the_log();
  const claim outcome = try_claim(shared.keys, key);
  if (outcome == claim::table_full) atomic(shared.overflown).fetch_or(what.rules);
  if (outcome != claim::won) return;
  record &entry = shared.records[atomic(shared.recorded).fetch_add(1)];
  copy_words(call, entry.call);
  copy_words(what, entry.what);
  copy_file_name(file, entry.file);
}

} // namespace pyjm::detail::checks
