// The library takes the place of Level Zero's loader, so it has what the SYCL runtime asks of one.
// The tables of functions follow Level Zero's headers, and pyjm/_simulator/library.py writes them.
#include "api.hpp"

#include <level_zero/loader/ze_loader.h>

using pyjm::driver::success;

PYJM_EXPORT ze_result_t zeLoaderInit() {
  return success;
}

PYJM_EXPORT void *zeLoaderGetTracingHandle() {
  return nullptr;
}

PYJM_EXPORT ze_result_t zelLoaderDriverCheck() {
  return success;
}

PYJM_EXPORT ze_result_t zelLoaderGetVersionsInternal(size_t *count,
                                                     zel_component_version_t *versions) {
  return pyjm::driver::list_of_one(count, versions, [](zel_component_version_t &it) {
    it = {"loader", ZE_API_VERSION_CURRENT, {1, 21, 1}};
  });
}

PYJM_EXPORT ze_result_t zelLoaderTranslateHandleInternal(zel_handle_type_t, void *handle,
                                                         void **translated) {
  *translated = handle;
  return success;
}
