// Modules on Level Zero, a GPU's usual driver.
#pragma once

#include "level_zero_api.hpp"
#include "sycl_module.hpp"

namespace pyjm::bindings {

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
