// The kernel that tells a module where its log is. pyjm loads modules from SPIR-V by itself, so the
// SYCL runtime does not know their variables and cannot set them.
#pragma once

#include <pyjm/config.hpp>

// A jit kernel has checks of its own, which write to the same log.
#if PYJM_CHECKS || defined(PYJM_JIT_CHECKS) && PYJM_JIT_CHECKS
#include <pyjm/checks/to_log.hpp>
#endif

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

// A module has one translation unit, and the checks write through the pointer.
// NOLINTBEGIN(misc-definitions-in-headers, misc-const-correctness)
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(
    (sycl::ext::oneapi::experimental::nd_range_kernel<
        1>)) void pyjm_detail_attach_log([[maybe_unused]] void *log) {
#ifdef PYJM_DETAIL_LOG_ADDRESS
  pyjm_detail_log_address.get() = reinterpret_cast<std::uint64_t>(log);
#endif
}
// NOLINTEND(misc-definitions-in-headers, misc-const-correctness)
