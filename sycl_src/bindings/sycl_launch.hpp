// Kernel launches and copies. Each waits for its work, so no memory is in use after it returns.
#pragma once

#include "level_zero_api.hpp"
#include "sycl_interrupt.hpp"

#include <sycl/sycl.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace pyjm::bindings {

struct local_memory {
  std::size_t bytes;
};

// A pointer, the bytes of a value, or an amount of local memory.
using argument = std::variant<std::uintptr_t, std::string, local_memory>;
using sizes = std::vector<std::size_t>;

template <int Dimensions> sycl::range<Dimensions> to_range(const sizes &extents) {
  if constexpr (Dimensions == 1) return {extents.at(0)};
  else if constexpr (Dimensions == 2) return {extents.at(0), extents.at(1)};
  else return {extents.at(0), extents.at(1), extents.at(2)};
}

inline void set_argument(sycl::handler &handler, int index, const argument &value) {
  namespace syclex = sycl::ext::oneapi::experimental;
  if (const auto *address = std::get_if<std::uintptr_t>(&value)) {
    handler.set_arg(index, reinterpret_cast<void *>(*address));
  } else if (const auto *bytes = std::get_if<std::string>(&value)) {
    handler.set_arg(index, syclex::raw_kernel_arg(bytes->data(), bytes->size()));
  } else {
    handler.set_arg(index,
                    sycl::local_accessor<std::byte>(std::get<local_memory>(value).bytes, handler));
  }
}

inline void launch(sycl::queue &queue, const sycl::kernel &kernel, const sizes &global,
                   const sizes &local, const std::vector<argument> &arguments) {
  const auto submit = [&](sycl::handler &handler) {
    int index = 0;
    for (const argument &value : arguments) set_argument(handler, index++, value);
    if (global.size() == 1)
      handler.parallel_for(sycl::nd_range(to_range<1>(global), to_range<1>(local)), kernel);
    else if (global.size() == 2)
      handler.parallel_for(sycl::nd_range(to_range<2>(global), to_range<2>(local)), kernel);
    else handler.parallel_for(sycl::nd_range(to_range<3>(global), to_range<3>(local)), kernel);
  };
  const interrupt_watch watch;
  try {
    queue.submit(submit).wait_and_throw();
  } catch (const sycl::exception &error) {
    const std::string words = ze::last_error(queue);
    if (words.empty()) throw;
    throw std::runtime_error(error.what() + (". The driver's last message: " + words));
  }
}

// Copies `rows` runs of `bytes`, which lie `pitch` bytes apart on both sides.
inline void copy(sycl::queue &queue, std::uintptr_t dest, std::uintptr_t source, std::size_t bytes,
                 std::size_t rows, std::size_t pitch) {
  for (std::size_t row = 0; row < rows; ++row)
    queue
        .memcpy(reinterpret_cast<void *>(dest + row * pitch),
                reinterpret_cast<const void *>(source + row * pitch), bytes)
        .wait_and_throw();
}

} // namespace pyjm::bindings
