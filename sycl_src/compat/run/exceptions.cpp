// Linked into a program by `pyjm run`: lists the exceptions with which the SYCL runtime refuses a
// kernel, whether or not the program catches them. pyjm/_sanitizer/refusals.py reads the list.
#ifndef __SYCL_DEVICE_ONLY__

#include "interpose.hpp"

#include <sycl/exception.hpp>

#include <cstdio>
#include <cstdlib>
#include <typeinfo>

namespace pyjm::run {
namespace {

void note(const sycl::exception &thrown) {
  using sycl::errc;
  const std::error_code &code = thrown.code();
  if (code != errc::kernel_not_supported && code != errc::invalid && code != errc::build) return;
  const char *path = std::getenv("PYJM_DETAIL_EXCEPTIONS_FILE");
  std::FILE *file = path != nullptr ? std::fopen(path, "ae") : nullptr;
  if (file == nullptr) return;
  std::fprintf(file, "%s%c", thrown.what(), '\0');
  std::fclose(file);
}

} // namespace

// Every `throw` calls this. It is weak, since a static libstdc++ or a sanitizer may define it too.
// NOLINTNEXTLINE(misc-use-internal-linkage): the runtime's library links to it
__attribute__((weak)) void throw_exception(void *object, const std::type_info *type,
                                           void (*destroy)(void *)) __asm__("__cxa_throw");

void throw_exception(void *object, const std::type_info *type, void (*destroy)(void *)) {
  static auto *const original = next<decltype(throw_exception)>("__cxa_throw");
  if (*type == typeid(sycl::exception)) note(*static_cast<const sycl::exception *>(object));
  original(object, type, destroy);
}

} // namespace pyjm::run

#endif
