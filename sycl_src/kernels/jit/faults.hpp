// What Python would raise an exception for, or warn of. A kernel cannot throw, so it notes its
// first fault and goes on with a harmless value. pyjm/_jit/faults.py raises it afterwards.
// All lanes of a program compute the same scalars, so a check needs no vote among them.
#pragma once

#include <entry.hpp>

#ifndef PYJM_JIT_CHECKS
#define PYJM_JIT_CHECKS 0
#endif

#if PYJM_JIT_CHECKS
#include <pyjm/checks/to_log.hpp>

#include <sycl/builtins.hpp>
#include <sycl/group_algorithm.hpp>
#endif

namespace pyjm::jit {

using kernels::this_sub_group;
using std::int32_t, std::int64_t;

// In the order of `Fault` in pyjm/_jit/faults.py, which says what each one's values are.
enum class fault : std::uint8_t {
  assertion = 1,
  index,
  zero_division,
  overflow,
  does_not_fit,
  negative_count,
  zero_step,
  not_an_integer,
  math_domain,
  window_beyond_matrix,
  inside_packed_word,
  broken_rules,
  warning,
};

#if PYJM_JIT_CHECKS

using detail::checks::atomic, detail::checks::python_fault, detail::checks::python_faults;

// Each warning adds a rule, so their number gives it a place of its own.
PYJM_INLINE python_fault *claim_warning(python_faults &all, std::uint64_t rules) {
  if ((rules & ~atomic(all.warned_rules).load()) == 0) return nullptr;
  const std::uint64_t before = atomic(all.warned_rules).fetch_or(rules);
  if ((rules & ~before) == 0) return nullptr;
  return &all.warnings[sycl::popcount(before) % detail::checks::python_warning_count];
}

PYJM_INLINE python_fault *claim_error(python_faults &all, fault kind) {
  std::uint64_t none = 0;
  const bool is_first = atomic(all.error.kind).compare_exchange_strong(none, std::uint64_t(kind));
  return is_first ? &all.error : nullptr;
}

// It is not inlined, since a CPU's compiler makes sixteen branches of each store. The first value
// of a warning is its rules.
template <typename... Rest>
__attribute__((noinline)) void record(fault kind, int line, int64_t first, Rest... rest) {
  if (!this_sub_group().leader()) return;
  python_faults &all = detail::checks::the_log().faults;
  python_fault *entry = kind == fault::warning ? claim_warning(all, first) : claim_error(all, kind);
  if (entry == nullptr) return;
  if (kind == fault::warning) entry->kind = std::uint64_t(kind);
  entry->line = line;
  int next = 0;
  ((entry->values[next++] = first), ..., (entry->values[next++] = rest));
}

// Returns `holds`. Without checks, the answer is always yes.
PYJM_INLINE bool require(bool holds, fault kind, int line, int64_t first = 0, int64_t second = 0,
                         int64_t third = 0, int64_t fourth = 0) {
  if (__builtin_expect(!holds, false)) record(kind, line, first, second, third, fourth);
  return holds;
}

// A `while` loop asks this, since the values that follow a fault might never end it.
PYJM_INLINE bool running() {
  auto &kind = detail::checks::the_log().faults.error.kind;
  return sycl::all_of_group(this_sub_group(), atomic(kind).load() == 0);
}

#else

template <typename... Arguments> PYJM_INLINE bool require(Arguments... /*unused*/) {
  return true;
}

template <typename... Arguments> PYJM_INLINE void record(Arguments... /*unused*/) {}

PYJM_INLINE bool running() {
  return true;
}

#endif

PYJM_INLINE void assert_that(bool holds, int line = __builtin_LINE()) {
  require(holds, fault::assertion, line);
}

} // namespace pyjm::jit
