// Modules on Level Zero, a GPU's usual driver.
#pragma once

#include "sycl_module.hpp"

#include <sycl/ext/oneapi/backend/level_zero.hpp>

#include <cstdint>
#include <dlfcn.h>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace pyjm::bindings {

// No wheel has Level Zero's headers or its loader, so the little that is needed is declared here,
// from version 1.0 of its specification, and looked up in the loader that the runtime has opened.
namespace ze {

using result = std::uint32_t;
using build_log = struct opaque_build_log *;

struct module_description {
  std::uint32_t type = 0x1b;
  const void *next = nullptr;
  std::uint32_t is_machine_code = 0;
  std::size_t size = 0;
  const char *input = nullptr;
  const char *options = nullptr;
  const void *constants = nullptr;
};

struct module_properties {
  std::uint32_t type = 0x1c;
  void *next = nullptr;
  std::uint32_t flags = 0;
};
constexpr std::uint32_t module_has_imports = 1;

struct kernel_description {
  std::uint32_t type = 0x1d;
  const void *next = nullptr;
  std::uint32_t flags = 0;
  const char *name = nullptr;
};

template <typename... Arguments> result call(const char *function, Arguments... arguments) {
  void *loader = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void *address = loader != nullptr ? dlsym(own(loader, dlclose).get(), function) : nullptr;
  if (address == nullptr)
    throw std::runtime_error(std::string("Level Zero's loader has no ") + function);
  return reinterpret_cast<result (*)(Arguments...)>(address)(arguments...);
}

inline std::string failure(result status, const char *function) {
  std::ostringstream text;
  text << function << " failed with error 0x" << std::hex << status;
  return text.str();
}

template <typename... Arguments> void require(const char *function, Arguments... arguments) {
  if (const result status = call(function, arguments...))
    throw std::runtime_error(failure(status, function));
}

inline std::string take_text(build_log log) {
  if (log == nullptr) return {};
  std::size_t size = 0;
  call("zeModuleBuildLogGetString", log, &size, nullptr);
  std::vector<char> text(size + 1);
  call("zeModuleBuildLogGetString", log, &size, text.data());
  call("zeModuleBuildLogDestroy", log);
  return text.data();
}

} // namespace ze

class level_zero_module final : public device_module {
public:
  level_zero_module(const sycl::queue &queue, module_format format, const std::string &input,
                    const std::string &options)
      : handle_(create(queue, format, input, options)),
        bundle_(sycl::make_kernel_bundle<level_zero, sycl::bundle_state::executable>(
            {handle_}, queue.get_context())) {}

  std::string machine_code() const override {
    std::size_t size = 0;
    ze::require("zeModuleGetNativeBinary", handle_, &size, nullptr);
    std::string code(size, '\0');
    ze::require("zeModuleGetNativeBinary", handle_, &size, code.data());
    return code;
  }

  sycl::kernel kernel(const std::string &name) const override {
    ze::kernel_description description;
    description.name = name.c_str();
    ze_kernel_handle_t kernel = nullptr;
    ze::require("zeKernelCreate", handle_, &description, &kernel);
    return sycl::make_kernel<level_zero>({bundle_, kernel}, bundle_.get_context());
  }

private:
  static constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;

  static ze_module_handle_t create(const sycl::queue &queue, module_format format,
                                   const std::string &input, const std::string &options) {
    ze::module_description description;
    description.is_machine_code = format == module_format::machine_code ? 1 : 0;
    description.size = input.size();
    description.input = input.data();
    description.options = options.c_str();
    ze_module_handle_t module = nullptr;
    ze::build_log log = nullptr;
    const ze::result status =
        ze::call("zeModuleCreate", sycl::get_native<level_zero>(queue.get_context()),
                 sycl::get_native<level_zero>(queue.get_device()), &description, &module, &log);
    const std::string text = ze::take_text(log);
    if (status != 0) throw std::runtime_error(text + '\n' + ze::failure(status, "zeModuleCreate"));
    require_linked(module);
    return module;
  }

  // A call of an undefined function is no error of the build. Linking names the function.
  static void require_linked(ze_module_handle_t module) {
    ze::module_properties properties;
    ze::require("zeModuleGetProperties", module, &properties);
    if ((properties.flags & ze::module_has_imports) == 0) return;
    ze::build_log log = nullptr;
    const ze::result status = ze::call("zeModuleDynamicLink", std::uint32_t{1}, &module, &log);
    const std::string text = ze::take_text(log);
    if (status == 0) return;
    ze::call("zeModuleDestroy", module);
    throw std::runtime_error(text + '\n' + ze::failure(status, "zeModuleDynamicLink"));
  }

  ze_module_handle_t handle_; // the bundle owns it
  sycl::kernel_bundle<sycl::bundle_state::executable> bundle_;
};

} // namespace pyjm::bindings
