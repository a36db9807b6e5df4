// The calls that pyjm makes to Level Zero itself.
#pragma once

#include <sycl/sycl.hpp>

#include <sycl/ext/oneapi/backend/level_zero.hpp>

#include <cstdint>
#include <dlfcn.h>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

// No wheel has Level Zero's headers or its loader, so the little that is needed is declared here,
// from its specification, and looked up in the loader that the runtime has opened.
namespace pyjm::bindings::ze {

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
  void *address =
      loader != nullptr ? dlsym(std::shared_ptr<void>(loader, dlclose).get(), function) : nullptr;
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

// The driver's own words for this thread's last error. SYCL passes on only a number.
inline std::string last_error(const sycl::queue &queue) {
  constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;
  if (queue.get_backend() != level_zero) return {};
  const char *text = nullptr;
  call("zeDriverGetLastErrorDescription",
       sycl::get_native<level_zero>(queue.get_device().get_platform()), &text);
  return text == nullptr ? "" : text;
}

} // namespace pyjm::bindings::ze
