// Which violations the device has printed already. The host must see this too: the SYCL runtime
// allocates it.
#pragma once

#include <pyjm/checks/log.hpp>

#include <sycl/ext/oneapi/device_global/device_global.hpp>

inline sycl::ext::oneapi::experimental::device_global<
    std::uint64_t[pyjm::detail::checks::record_count]>
    pyjm_detail_printed_keys;
