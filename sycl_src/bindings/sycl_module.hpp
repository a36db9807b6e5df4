// A module of kernels, built for one device.
//
// Modules are made through each driver's own API. SYCL's kernel_compiler extension drops the log of
// a failed build, and can neither save machine code nor load it.
#pragma once

#include <sycl/sycl.hpp>

#include <memory>
#include <string>

namespace pyjm::bindings {

enum class module_format : bool { spirv, machine_code };

class device_module {
public:
  virtual ~device_module() = default;
  virtual std::string machine_code() const = 0;
  virtual sycl::kernel kernel(const std::string &name) const = 0;
};

// Takes over a driver's handle.
template <typename Object, typename Release>
std::shared_ptr<Object> own(Object *handle, Release release) {
  return {handle, release};
}

} // namespace pyjm::bindings
