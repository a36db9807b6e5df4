// Device, host and shared allocations. All are the host's memory.
#include "api.hpp"

#include "../core/memory.hpp"

using namespace pyjm::driver;
namespace simulator = pyjm::simulator;

namespace {

ze_result_t allocate(ze_memory_type_t type, size_t size, size_t alignment, void **pointer) {
  if (size == 0 || size > memory_bytes) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if ((alignment & (alignment - 1)) != 0) return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
  return guarded([&] {
    *pointer = simulator::allocate(size, alignment, type)->data();
    return success;
  });
}

} // namespace

ze_result_t zeMemAllocDevice(ze_context_handle_t, const ze_device_mem_alloc_desc_t *, size_t size,
                             size_t alignment, ze_device_handle_t, void **pointer) {
  return allocate(ZE_MEMORY_TYPE_DEVICE, size, alignment, pointer);
}

ze_result_t zeMemAllocHost(ze_context_handle_t, const ze_host_mem_alloc_desc_t *, size_t size,
                           size_t alignment, void **pointer) {
  return allocate(ZE_MEMORY_TYPE_HOST, size, alignment, pointer);
}

ze_result_t zeMemAllocShared(ze_context_handle_t, const ze_device_mem_alloc_desc_t *,
                             const ze_host_mem_alloc_desc_t *, size_t size, size_t alignment,
                             ze_device_handle_t, void **pointer) {
  return allocate(ZE_MEMORY_TYPE_SHARED, size, alignment, pointer);
}

// NOLINTNEXTLINE(misc-const-correctness): Level Zero fixes the signature
ze_result_t zeMemFree(ze_context_handle_t, void *pointer) {
  return simulator::release(pointer) ? success : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeMemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t *,
                         void *pointer) {
  return zeMemFree(context, pointer);
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t, const void *pointer,
                                    ze_memory_allocation_properties_t *properties,
                                    ze_device_handle_t *device) {
  ze_memory_allocation_properties_t &it = cleared(*properties);
  if (const auto block = simulator::allocation_at(pointer)) {
    it.type = static_cast<ze_memory_type_t>(block->kind);
    it.id = block->begin();
    it.pageSize = 4096;
  }
  const bool is_on_device = it.type == ZE_MEMORY_TYPE_DEVICE || it.type == ZE_MEMORY_TYPE_SHARED;
  if (device != nullptr) *device = is_on_device ? the_device() : nullptr;
  return success;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t, const void *pointer, void **base,
                                 size_t *size) {
  const auto block = simulator::allocation_at(pointer);
  if (!block) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  if (base != nullptr) *base = block->data();
  if (size != nullptr) *size = block->size;
  return success;
}

ze_result_t zeContextMakeMemoryResident(ze_context_handle_t, ze_device_handle_t, void *, size_t) {
  return success;
}

ze_result_t zeContextEvictMemory(ze_context_handle_t, ze_device_handle_t, void *, size_t) {
  return success;
}

// Processes cannot share memory, but the runtime's v2 adapter starts only if these three exist.

ze_result_t zeMemGetIpcHandle(ze_context_handle_t, const void *, ze_ipc_mem_handle_t *) {
  return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

ze_result_t zeMemOpenIpcHandle(ze_context_handle_t, ze_device_handle_t, ze_ipc_mem_handle_t,
                               ze_ipc_memory_flags_t, void **) {
  return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

ze_result_t zeMemCloseIpcHandle(ze_context_handle_t, const void *) {
  return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}
