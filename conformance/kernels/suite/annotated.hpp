// Global memory through an annotated_ptr, whose header the other kernels are spared.
#pragma once

#include <suite/access.hpp>

#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>

namespace suite {

struct annotated_memory : global_memory {
  template <typename T> PYJM_INLINE auto open(sycl::sub_group /*group*/, T *buffer, arguments at) {
    return sycl::ext::oneapi::experimental::annotated_ptr<T>(buffer + at.start);
  }
};

} // namespace suite
