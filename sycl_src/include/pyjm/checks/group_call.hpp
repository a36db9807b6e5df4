// One call as the whole sub-group makes it: whether the lanes agree, and what becomes of it.
#pragma once

#ifdef PYJM_DETAIL_LOG
#include <pyjm/checks/to_log.hpp>
#else
#include <pyjm/checks/to_printf.hpp>
#endif

#include <pyjm/rules/rule.hpp>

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

// The portable back end still computes the right result after these, so a program runs on and
// shows its other faults. Matrix hardware promises nothing after any error.
PYJM_INLINE bool can_proceed(rules::rule_set broken) {
  if (!PYJM_PORTABLE) return !broken.has_error();
  return !broken.has(rule::bounds) && !broken.has(rule::stride_max) &&
         !broken.has(rule::stride_min) && !broken.has(rule::sub_group_size) &&
         !broken.has(rule::divergent_arguments);
}

// Out of line, and with no structure in its parameters: a CPU's compiler copies one once for each
// lane, at every call site, and took fifteen times as long over a program.
template <typename... Values>
__attribute__((noinline)) void report_values(std::uint64_t key, const char *file,
                                             const signature *call, Values... values) {
  report(key, file, *call, {values...});
}

template <typename Group> class group_call {
public:
  PYJM_INLINE group_call(Group group, const arguments &own) : group_(group), own_(own) {
    first_ = {share(own.address), share(own.stride),    share(own.layout),   share(own.height),
              share(own.width),   share(own.row_index), share(own.col_index)};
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
  PYJM_INLINE bool finish(call_site site, const signature &call,
                          std::int64_t capacity = unknown_capacity) const {
    count_operation(group_);
    if (__builtin_expect(!broken_.empty(), false)) {
      const std::uint64_t key = key_of(site, call.operation, broken_.bits);
      if (reported_keys()[home_of(key)] != key) report_from_one_lane(key, site, call, capacity);
    }
    // All lanes agree already. Asking them tells the compiler so, which halves the checks' cost.
    return sycl::all_of_group(group_, can_proceed(broken_));
  }

private:
  PYJM_INLINE std::int64_t share(std::int64_t value) {
    if (__builtin_constant_p(value)) return value;
    const std::int64_t shared = sycl::group_broadcast(group_, value, 0);
    agrees_ &= shared == value;
    return shared;
  }

  PYJM_INLINE void report_from_one_lane(std::uint64_t key, call_site site, const signature &call,
                                        std::int64_t capacity) const {
    using word = std::int64_t;
    word index = 0, differing = -1, own_value = 0;
    const auto compare = [&](word arguments::*argument) PYJM_INLINE_LAMBDA {
      if (own_.*argument != first_.*argument) differing = index, own_value = own_.*argument;
      ++index;
      return first_.*argument;
    };
    const arguments first{compare(&arguments::address),  compare(&arguments::stride),
                          compare(&arguments::layout),   compare(&arguments::height),
                          compare(&arguments::width),    compare(&arguments::row_index),
                          compare(&arguments::col_index)};
    const word calling = count_lanes(group_, true);
    const word lane = group_.get_local_linear_id();
    // The first lane that disagrees, or else the first.
    const std::uint32_t rank = lane + (agrees_ ? group_.get_max_local_range()[0] : 0);
    if (rank != sycl::reduce_over_group(group_, rank, sycl::minimum<>())) return;
    report_values(key, site.file, &call, word{broken_.bits}, word{site.line},
                  static_cast<word>(group_.get_max_local_range()[0]),
                  word{group_.get_local_linear_range()}, calling, lane, capacity, differing,
                  own_value, first.address, first.stride, first.layout, first.height, first.width,
                  first.row_index, first.col_index);
  }

  Group group_;
  arguments own_, first_;
  bool agrees_ = true;
  rules::rule_set broken_;
};

} // namespace pyjm::detail::checks
