// pyjm.group_scan: the device's own group scans, stored as pyjm/scan.hpp describes.
#pragma once

#include <entry.hpp>
#include <pyjm/scan.hpp>
#include <pyjm/tile/types.hpp>

namespace pyjm::kernels {

struct group_scan_mode {
  index is_exclusive;
  index has_init;
  index length; // of each work-group's range, in a joint scan

  scan_kind kind() const { return is_exclusive != 0 ? scan_kind::exclusive : scan_kind::inclusive; }
};

template <int Dimensions, typename Op, typename T, typename Group>
PYJM_INLINE void scan_items(Group group, const T *input, const T *init, scan_table<T> table,
                            group_scan_mode mode) {
  const auto item = this_item<Dimensions>();
  const T value = input[item.get_global_linear_id()];
  const T result = mode.has_init != 0 ? scan_over_group(group, mode.kind(), value, Op{}, *init)
                                      : scan_over_group(group, mode.kind(), value, Op{});
  store_scan_result(table, item, group, result);
}

// Every group of work-group `w` scans row `w` of the input, into a table row of its own.
template <int Dimensions, typename Op, typename T, typename Group>
PYJM_INLINE void scan_range(Group group, const T *input, const T *init, scan_table<T> table,
                            group_scan_mode mode) {
  const auto item = this_item<Dimensions>();
  const index row = reserve_scan_row(table, item, group, mode.length);
  if (row < 0) return; // the same for the whole group
  const T *first = input + item.get_group_linear_id() * mode.length;
  T *result = table.values + row * table.slots_per_row;
  if (mode.has_init != 0)
    joint_scan(group, mode.kind(), first, first + mode.length, result, Op{}, *init);
  else joint_scan(group, mode.kind(), first, first + mode.length, result, Op{});
}

} // namespace pyjm::kernels
