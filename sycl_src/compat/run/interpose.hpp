// The dynamic linker prefers a program's definitions to a library's. So the files in this folder
// replace functions of the SYCL runtime and of OpenCL, without a change to the program's source.
#pragma once

#include <dlfcn.h>

namespace pyjm::run {

// The definition that one of them replaces.
template <typename Function> Function *next(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

} // namespace pyjm::run
