// Group scans, and a table that stores each result by its group and its local ID in that group.
//
// Why not by global ID? A scan runs in the order of the group's local IDs. For a sub-group, SYCL
// does not say which work-items it holds, in what order, or how many. On Intel's CPU device a 4x6
// work-group at size 16 has four sub-groups of 6, and a 2x24 one has 16, 8, 16 and 8. So:
//
// - Results stored by global ID no longer show which items were scanned together, and whoever
//   checks them has to guess.
// - `linear_id / size` and `linear_id % size` are not the sub-group's ID and the lane.
// - `group_id * get_local_range() + local_id` makes items overwrite each other as soon as two
//   groups differ in size: groups of 8 and 4 would put the second one in slots 4 to 7.
//
// The table therefore gives every group a row of the same length, indexes it only with IDs that
// the device reported, and records which work-item claimed each slot, and how many did.
#pragma once

#include <pyjm/config.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/functional.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/sub_group.hpp>

#include <cstdint>

namespace pyjm {

enum class scan_kind : std::uint8_t { inclusive, exclusive };

// SYCL's scans with one parameter order. Its inclusive ones take `init` last, and its exclusive
// ones take it before the operator. `init` is one value or none.
template <typename Group, typename T, typename Op, typename... Init>
PYJM_INLINE T scan_over_group(Group group, scan_kind kind, T value, Op op, Init... init) {
  static_assert(sizeof...(Init) <= 1, "scan_over_group takes one initial value or none");
  if (kind == scan_kind::inclusive)
    return sycl::inclusive_scan_over_group(group, value, op, init...);
  return sycl::exclusive_scan_over_group(group, value, init..., op);
}

template <typename Group, typename T, typename Op, typename... Init>
PYJM_INLINE void joint_scan(Group group, scan_kind kind, const T *first, const T *last, T *result,
                            Op op, Init... init) {
  static_assert(sizeof...(Init) <= 1, "joint_scan takes one initial value or none");
  if (kind == scan_kind::inclusive)
    sycl::joint_inclusive_scan(group, first, last, result, op, init...);
  else sycl::joint_exclusive_scan(group, first, last, result, init..., op);
}

// The inclusive scan of a full sub-group of `Lanes`, in log2(Lanes) shifts. The CPU driver's own
// scan takes the lanes one at a time. `Lanes` must be the kernel's sub-group size, and `op` must be
// associative.
template <int Lanes, typename T, typename Op>
PYJM_INLINE T scan_by_shifts(sycl::sub_group group, T value, Op op) {
#pragma unroll
  for (std::uint32_t distance = 1; distance < Lanes; distance *= 2) {
    const T earlier = sycl::shift_group_right(group, value, distance);
    value = group.get_local_linear_id() >= distance ? op(earlier, value) : value;
  }
  return value;
}

// Rows are ordered by work-group linear ID, and then by sub-group ID. All arrays start zeroed.
//
// The host cannot know how a device will divide a work-group. It guesses, and every item reports
// what it needed. An item that does not fit writes nothing, and the host runs the kernel again.
template <typename T> struct scan_table {
  T *values;                // [row][slot]
  std::int64_t *global_ids; // [row][slot]: the linear global ID of the item that claimed it
  std::uint32_t *claims;    // [row][slot]: above 1, the device gave two items the same IDs
  std::uint32_t *sizes;     // [row]: the size that the group reported
  std::uint32_t *needed;    // the rows for each work-group, and the slots for each row
  std::uint32_t rows_per_work_group;
  std::uint32_t slots_per_row;
};

namespace detail {

using counter =
    sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device,
                     sycl::access::address_space::global_space>;

// A sub-group's ID counts within its work-group. A work-group is alone in itself.
template <typename Group> PYJM_INLINE std::uint32_t id_in_work_group(Group group) {
  if constexpr (std::is_same_v<Group, sycl::sub_group>) return group.get_group_linear_id();
  else return 0;
}

} // namespace detail

// The row of `group`, or -1 if the table has no room for it or for `slots` results in it.
template <typename T, int Dimensions, typename Group>
PYJM_INLINE std::int64_t reserve_scan_row(const scan_table<T> &table,
                                          sycl::nd_item<Dimensions> item, Group group,
                                          std::uint32_t slots) {
  const std::uint32_t group_id = detail::id_in_work_group(group);
  detail::counter(table.needed[0]).fetch_max(group_id + 1);
  detail::counter(table.needed[1]).fetch_max(slots);
  if (group_id >= table.rows_per_work_group || slots > table.slots_per_row) return -1;
  const std::int64_t row = item.get_group_linear_id() * table.rows_per_work_group + group_id;
  detail::counter(table.sizes[row]).fetch_max(group.get_local_linear_range());
  return row;
}

// Stores this item's result in the row of its group, at its local ID in that group.
template <typename T, int Dimensions, typename Group>
PYJM_INLINE void store_scan_result(const scan_table<T> &table, sycl::nd_item<Dimensions> item,
                                   Group group, T result) {
  const std::uint32_t local_id = group.get_local_linear_id();
  const std::int64_t row = reserve_scan_row(table, item, group, local_id + 1);
  if (row < 0) return;
  const std::int64_t slot = row * table.slots_per_row + local_id;
  table.values[slot] = result;
  table.global_ids[slot] = static_cast<std::int64_t>(item.get_global_linear_id());
  detail::counter(table.claims[slot]).fetch_add(1);
}

} // namespace pyjm
