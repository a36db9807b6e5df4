// Holds a tile against the kernel's local memory, and against what other sub-groups have done there
// since the last barrier. local_table.hpp says where that knowledge comes from.
#pragma once

#include <pyjm/checks/footprint.hpp>
#include <pyjm/checks/local_table.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/multi_ptr.hpp>

// instrument.hpp finds it by this name. Only a kernel that has tiles in local memory gets one.
inline sycl::ext::oneapi::experimental::work_group_static<pyjm::detail::checks::local_table>
    pyjm_detail_local_table;

namespace pyjm::detail::checks {

PYJM_INLINE local_table &the_local_table() {
  return pyjm_detail_local_table;
}

// The read is volatile because the compiler sees no code that fills the table.
template <typename Group> PYJM_INLINE local_knowledge knowledge_of_local_memory(Group group) {
  const local_knowledge seen = static_cast<volatile local_table &>(the_local_table()).knowledge;
  const auto shared =
      static_cast<local_knowledge>(sycl::group_broadcast(group, static_cast<std::uint64_t>(seen)));
  return shared == local_knowledge::bounds_and_barriers || shared == local_knowledge::bounds
             ? shared
             : local_knowledge::none;
}

// A generic address as local memory counts it. A CPU has but one kind of memory, and so returns any
// address as it is. A GPU knows which are not local.
PYJM_INLINE std::optional<std::uint64_t> local_address(std::uint64_t generic) {
  using namespace sycl::access;
  const auto local = sycl::address_space_cast<address_space::local_space, decorated::yes>(
      reinterpret_cast<char *>(generic));
  if (local == nullptr) return std::nullopt;
  return reinterpret_cast<std::uint64_t>(local.get());
}

// The argument or variable that holds an address, or else an empty span.
PYJM_INLINE allocation local_region_of(std::uint64_t address) {
  const local_table &table = the_local_table();
#pragma nounroll
  for (std::uint64_t index = 0; index < table.regions_used && index < local_region_count; ++index)
    if (address >= table.regions[index].begin && address < table.regions[index].end)
      return table.regions[index];
  return {};
}

PYJM_INLINE bool touches(const local_access &tile, std::uint32_t address, std::uint32_t bytes) {
  const auto last = static_cast<std::int32_t>(address + bytes - 1 - tile.first);
  if (last < 0) return false;
  const std::uint32_t row = std::min<std::uint32_t>(last / tile.pitch, tile.rows - 1);
  return static_cast<std::int32_t>(tile.first + row * tile.pitch + tile.row_bytes - address) > 0;
}

PYJM_INLINE bool overlap(const local_access &one, const local_access &other) {
  if (one.first >= other.first + other.rows * other.pitch ||
      other.first >= one.first + one.rows * one.pitch)
    return false;
#pragma nounroll
  for (std::uint32_t row = 0; row < one.rows; ++row)
    if (touches(other, one.first + row * one.pitch, one.row_bytes)) return true;
  return false;
}

PYJM_INLINE auto local_atomic(std::uint32_t &word) {
  return sycl::atomic_ref<std::uint32_t, sycl::memory_order::acq_rel,
                          sycl::memory_scope::work_group, sycl::access::address_space::local_space>(
      word);
}

PYJM_INLINE void publish(bool is_store, const local_access &own) {
  access_counts &counts = the_local_table().counts[is_store];
  const std::uint32_t slot = local_atomic(counts.reserved).fetch_add(1);
  if (slot >= logged_access_count) return;
  // instrument.hpp does not take a volatile store for one of the kernel's own.
  volatile local_access &entry = the_local_table().accesses[is_store][slot];
  entry.first = own.first;
  entry.pitch = own.pitch;
  entry.line = own.line;
  entry.row_bytes = own.row_bytes;
  entry.rows = own.rows;
  entry.sub_group = own.sub_group;
  local_atomic(counts.written[slot / 32]).fetch_or(1U << slot % 32);
}

inline constexpr std::int32_t no_rival = -1;

// Returns the line of another sub-group's access that this one races with, or 0 if that is a plain
// store. Each access is published before the others are searched, so of two that race, the later
// finds the earlier. The lanes share the search.
template <typename Group>
__attribute__((noinline)) std::int32_t find_rival(Group group, bool is_store, std::uint32_t first,
                                                  std::uint32_t pitch, std::uint32_t rows,
                                                  std::uint32_t row_bytes, std::uint32_t line) {
  local_table &table = the_local_table();
  const std::uint32_t sub_group = group.get_group_linear_id();
  const std::uint32_t lane = group.get_local_linear_id(), lanes = group.get_local_linear_range();
  const local_access own{first,
                         rows > 1 ? pitch : row_bytes,
                         line,
                         static_cast<std::uint16_t>(row_bytes),
                         static_cast<std::uint8_t>(rows),
                         static_cast<std::uint8_t>(sub_group)};
  std::uint64_t written = 0;
  if (group.leader()) {
    publish(is_store, own);
    for (int word = 0; word < logged_access_count / 32; ++word)
      written |= std::uint64_t{local_atomic(table.counts[!is_store].written[word]).fetch_or(0)}
                 << 32 * word;
  }
  written = sycl::group_broadcast(group, written);

  std::int32_t rival = no_rival;
#pragma nounroll
  for (std::uint32_t slot = lane; slot < logged_access_count && written >> slot != 0;
       slot += lanes) {
    const local_access &other = table.accesses[!is_store][slot];
    if ((written >> slot & 1) != 0 && other.sub_group != own.sub_group && overlap(own, other))
      rival = static_cast<std::int32_t>(other.line);
  }

  const std::uint32_t writers =
      is_store ? 0
               : std::min<std::uint32_t>(group.get_group_linear_range(), sampled_sub_group_count);
#pragma nounroll
  for (std::uint32_t slot = lane; slot < writers * samples_per_sub_group; slot += lanes) {
    const std::uint32_t writer = slot / samples_per_sub_group;
    const std::uint32_t address = table.samples[writer][slot % samples_per_sub_group];
    if (address != 0 && writer != sub_group % sampled_sub_group_count && touches(own, address, 1))
      rival = std::max(rival, 0);
  }
  return sycl::reduce_over_group(group, rival, sycl::maximum<>());
}

// `has_rows` is false if the stride is an error, and the call will be skipped.
template <typename Group>
PYJM_INLINE placement place_in_local_memory(Group group, const footprint &tile, bool has_rows,
                                            int line) {
  const local_knowledge knowledge = knowledge_of_local_memory(group);
  if (knowledge == local_knowledge::none) return {{}, unknown_capacity, in_local_memory};
  const std::optional<std::uint64_t> base = local_address(tile.base);
  const allocation region = base.has_value() ? local_region_of(*base) : allocation{};
  if (region.end == 0) return nowhere(in_local_memory);

  const auto capacity = static_cast<std::int64_t>((region.end - *base) / tile.element_bytes);
  if (!tile.fits_in(capacity)) return {only(rule::bounds), capacity, in_local_memory};
  std::int32_t rival = no_rival;
  if (has_rows && knowledge == local_knowledge::bounds_and_barriers &&
      group.get_group_linear_range() > 1)
    rival = sycl::group_broadcast(group,
                                  find_rival(group, tile.is_store, *base + (tile.first - tile.base),
                                             tile.pitch, tile.rows, tile.row_bytes, line));
  return {only(rule::missing_barrier, rival != no_rival), capacity, in_local_memory, rival};
}

// Whether the bytes from `begin` to `end` lie in one argument or variable, as far as is known.
template <typename Group>
PYJM_INLINE bool is_in_local_memory(Group group, std::uint64_t begin, std::uint64_t end) {
  if (knowledge_of_local_memory(group) == local_knowledge::none) return true;
  const std::optional<std::uint64_t> address = local_address(begin);
  if (!address.has_value() || end <= begin) return false;
  const allocation region = local_region_of(*address);
  return region.end != 0 && end - begin <= region.end - *address;
}

} // namespace pyjm::detail::checks
