// One call as the whole sub-group makes it: whether the lanes agree, and what becomes of it.
#pragma once

#ifdef PYJM_DETAIL_LOG
#include <pyjm/checks/to_log.hpp>
#else
#include <pyjm/checks/to_printf.hpp>
#endif

#include <pyjm/checks/footprint.hpp>
#include <pyjm/rules/access.hpp>

#include <sycl/group_algorithm.hpp>

namespace pyjm::detail::checks {

// Lanes that a branch has masked off add nothing. A ballot would say the same, but a CPU's compiler
// does not know that all lanes get one answer from it, and then runs the whole kernel under masks.
template <typename Group> PYJM_INLINE std::uint32_t count_lanes(Group group, bool vote) {
  return sycl::reduce_over_group(group, static_cast<std::uint32_t>(vote), sycl::plus<>());
}

// A portable tile has no room for the elements of a sub-group smaller than the build expects.
PYJM_INLINE bool is_usable_size(std::uint32_t lanes) {
  const bool as_built =
      !PYJM_PORTABLE || config::sub_group_size == 0 || lanes == config::sub_group_size;
  return as_built && rules::allows_sub_group_size(config::engine, static_cast<int>(lanes));
}

// After an error that is not `unsafe`, the portable back end still computes the right result, so a
// program runs on and shows its other faults. Matrix hardware promises nothing after such an error.
PYJM_INLINE bool can_proceed(rules::rule_set broken) {
  if (!PYJM_PORTABLE) return (broken.bits & rules::detail::undefined_bits) == 0;
  return (broken.bits & rules::detail::unsafe_bits) == 0;
}

// `own` are the fields of this lane's `arguments`. They, and those of `circumstances`, come one by
// one because a CPU's compiler copies a structure once for each lane, which made it fifteen times
// slower over a program.
template <typename Group, typename... Values>
__attribute__((noinline)) void
report_once(Group group, const char *file, int line, const signature *call, std::uint32_t broken,
            std::int64_t capacity, std::int64_t allocation, std::int64_t unset_tiles,
            std::int64_t rival_line, Values... own) {
  const std::uint64_t key = key_of(file, line, call->operation, broken);
  if (sycl::any_of_group(group, reported_keys()[home_of(key)] == key)) return;

  violation what{broken,
                 line,
                 static_cast<std::int64_t>(group.get_max_local_range()[0]),
                 group.get_local_linear_range(),
                 count_lanes(group, true),
                 group.get_local_linear_id(),
                 {capacity, allocation, unset_tiles, rival_line}};
  std::int64_t index = 0;
  const auto compare = [&](std::int64_t value) PYJM_INLINE_LAMBDA {
    const std::int64_t first = sycl::group_broadcast(group, value);
    what.differing = value != first ? index : what.differing;
    what.own_value = value != first ? value : what.own_value;
    ++index;
    return first;
  };
  what.first = {compare(own)...};
  // The first lane that disagrees reports, or else the first.
  const std::uint32_t rank = what.lane + (what.differing < 0 ? what.lanes : 0);
  if (rank == sycl::reduce_over_group(group, rank, sycl::minimum<>()))
    report(key, file, *call, what);
}

template <typename Group> class group_call {
public:
  PYJM_INLINE group_call(Group group, const arguments &own) : group_(group), own_(own) {
    first_ = {share(own.address),   share(own.stride), share(own.layout), share(own.row_index),
              share(own.col_index), share(own.height), share(own.width),  share(own.col_stride)};
    const std::uint32_t lanes = group.get_max_local_range()[0];
    const std::uint32_t agreeing = count_lanes(group, agrees_);
    if (!is_usable_size(lanes) || group.get_local_linear_range() != lanes)
      broken_.add(rule::sub_group_size);
    else broken_.add(rule::divergent_arguments, agreeing != lanes);
  }

  // Lane 0's. Whatever is computed from them is the same in every lane, and is computed once.
  PYJM_INLINE const arguments &first() const { return first_; }

  PYJM_INLINE void add(rules::rule_set more) {
    // Lane 0 may be absent, and its arguments garbage.
    if (!broken_.has(rule::divergent_arguments)) broken_.bits |= more.bits;
  }

  PYJM_INLINE void add(const placement &found) {
    add(found.broken);
    known_.capacity = found.capacity;
    known_.allocation = found.allocation;
    known_.rival_line = found.rival_line;
  }

  // `gap_sizes` is the bitwise or of the sub-group sizes at which the compiler cannot build it.
  PYJM_INLINE void require_available(bool available, std::uint32_t gap_sizes) {
    broken_.add(rule::combination, !available);
    broken_.add(rule::compiler_gap,
                available && (gap_sizes & group_.get_max_local_range()[0]) != 0);
  }

  PYJM_INLINE void require_set(std::uint32_t unset_tiles) {
    if (!__builtin_constant_p(unset_tiles))
      unset_tiles = sycl::group_broadcast(group_, unset_tiles);
    known_.unset_tiles = unset_tiles;
    rules::rule_set unset;
    unset.add(rule::unset_tile, unset_tiles != 0);
    add(unset);
  }

  // Whether the lanes are all here and agree, so that `first()` stands for all.
  PYJM_INLINE bool is_whole() const {
    return !broken_.has(rule::sub_group_size) && !broken_.has(rule::divergent_arguments);
  }

  // Reports what the call breaks. Returns whether it is safe to carry out.
  PYJM_INLINE bool finish(const char *file, int line, const signature *call) const {
    if (__builtin_expect(!broken_.empty(), false))
      report_once(group_, file, line, call, broken_.bits, known_.capacity, known_.allocation,
                  known_.unset_tiles, known_.rival_line, own_.address, own_.stride, own_.layout,
                  own_.row_index, own_.col_index, own_.height, own_.width, own_.col_stride);
    return can_proceed(broken_);
  }

private:
  PYJM_INLINE std::int64_t share(std::int64_t value) {
    if (__builtin_constant_p(value)) return value;
    const std::int64_t shared = sycl::group_broadcast(group_, value);
    agrees_ &= shared == value;
    return shared;
  }

  Group group_;
  arguments own_, first_;
  circumstances known_;
  bool agrees_ = true;
  rules::rule_set broken_;
};

} // namespace pyjm::detail::checks
