// One call as the whole sub-group makes it: whether the lanes agree, and what becomes of it.
#pragma once

#ifdef PYJM_DETAIL_LOG
#include <pyjm/checks/to_log.hpp>
#else
#include <pyjm/checks/to_printf.hpp>
#endif

#include <pyjm/rules/access.hpp>

#include <sycl/group_algorithm.hpp>

namespace pyjm::detail::checks {

using rules::rule;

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
// program runs on and shows its other faults. Matrix hardware promises nothing after any error.
PYJM_INLINE bool can_proceed(rules::rule_set broken) {
  if (!PYJM_PORTABLE) return !broken.has_error();
  return (broken.bits & rules::detail::unsafe_bits) == 0;
}

// `own` are the fields of this lane's `arguments`. They come one by one because a CPU's compiler
// copies a structure once for each lane, which made it fifteen times slower over a program.
template <typename Group, typename... Values>
__attribute__((noinline)) void report_once(Group group, const char *file, int line,
                                           const signature *call, std::uint32_t broken,
                                           std::int64_t capacity, Values... own) {
  const std::uint64_t key = key_of(file, line, call->operation, broken);
  if (sycl::any_of_group(group, reported_keys()[home_of(key)] == key)) return;

  violation what{broken,
                 line,
                 static_cast<std::int64_t>(group.get_max_local_range()[0]),
                 group.get_local_linear_range(),
                 count_lanes(group, true),
                 group.get_local_linear_id(),
                 capacity};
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
              share(own.col_index), share(own.height), share(own.width)};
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

  PYJM_INLINE void require_available(bool available) { broken_.add(rule::combination, !available); }

  // Counts the call and reports what it breaks. Returns whether it is safe to carry out.
  PYJM_INLINE bool finish(const char *file, int line, const signature *call,
                          std::int64_t capacity = unknown_capacity) const {
    count_operation(group_);
    if (__builtin_expect(!broken_.empty(), false))
      report_once(group_, file, line, call, broken_.bits, capacity, own_.address, own_.stride,
                  own_.layout, own_.row_index, own_.col_index, own_.height, own_.width);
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
  bool agrees_ = true;
  rules::rule_set broken_;
};

} // namespace pyjm::detail::checks
