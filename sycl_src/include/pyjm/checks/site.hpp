// Which operation is called, and from where.
#pragma once

#include <pyjm/config.hpp>

#include <cstdint>

// A CPU's compiler spends a third of a second on each inlined check, so call sites share one,
// unless the build has asked for speed at any price.
#if PYJM_PORTABLE && !PYJM_UNROLL
#define PYJM_DETAIL_CHECK __attribute__((noinline))
#else
#define PYJM_DETAIL_CHECK PYJM_INLINE
#endif

// The check of an access has loops. Inlined, they make that compiler run the whole kernel under
// masks, at a third of the speed.
#if PYJM_PORTABLE
#define PYJM_DETAIL_ACCESS_CHECK __attribute__((noinline))
#else
#define PYJM_DETAIL_ACCESS_CHECK PYJM_INLINE
#endif

namespace pyjm::detail {

enum class operation : std::uint8_t { load, store, fill, mad, apply, copy, prefetch };

#if PYJM_CHECKS
// The last, defaulted parameter of every operation. A default argument is evaluated in the caller,
// so this holds the user's file and line. The tag keeps anything else from converting to it.
struct call_site {
  struct tag {};
  const char *file;
  int line;

  // NOLINTNEXTLINE(misc-explicit-constructor): the default argument is `{}`
  constexpr call_site(tag /*unused*/ = {}, const char *in_file = __builtin_FILE(),
                      int at_line = __builtin_LINE())
      : file(in_file), line(at_line) {}
};
#else
struct call_site {};
#endif

} // namespace pyjm::detail
