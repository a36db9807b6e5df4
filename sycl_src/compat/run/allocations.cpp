// Linked into a program by `pyjm run`: maps the log, and lists every USM allocation and buffer in
// it.
//
// The log is a file, so it outlives a crash. It lies at an address that the kernels were compiled
// with, and the CPU device shares the process's memory, so no kernel needs another argument.
// Allocations are caught where the SYCL runtime calls OpenCL, whose interface does not change
// between compilers.
#define CL_TARGET_OPENCL_VERSION 300

#include "interpose.hpp"

#include <pyjm/checks/log.hpp>
#include <pyjm/rules/access.hpp>

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>

namespace {

namespace checks = pyjm::detail::checks;
using pyjm::run::next;

checks::log &the_log() {
  return *reinterpret_cast<checks::log *>(PYJM_DETAIL_LOG_ADDRESS);
}

// Runs before the program's own static constructors, which may allocate.
__attribute__((constructor(101), used)) void map_log() {
  const char *path = std::getenv("PYJM_DETAIL_LOG_FILE");
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0 || mmap(&the_log(), sizeof(checks::log), PROT_READ | PROT_WRITE, MAP_SHARED, file,
                       0) != &the_log()) {
    std::fputs("pyjm: cannot map the log of the checks. Start this with `pyjm run`.\n", stderr);
    std::_Exit(EXIT_FAILURE);
  }
  close(file);
}

std::mutex table_mutex;

// The log starts out incomplete, and so stays with a runtime that goes around these functions.
void note_completeness(bool listed) {
  static bool all_listed = true;
  all_listed = all_listed && listed;
  the_log().incomplete = all_listed ? 0 : 1;
}

// Kernels may be reading the table, so an entry's `end` is written last.
void remember(const void *pointer, std::size_t bytes) {
  if (pointer == nullptr) return;
  const std::lock_guard lock(table_mutex);
  checks::log &log = the_log();
  std::uint64_t index = 0;
  while (index < log.allocations_used && log.allocations[index].end != 0) ++index;
  note_completeness(index < checks::allocation_count);
  if (index == checks::allocation_count) return;
  log.allocations[index].begin = reinterpret_cast<std::uint64_t>(pointer);
  std::atomic_thread_fence(std::memory_order_release);
  log.allocations[index].end = log.allocations[index].begin + bytes;
  log.allocations_used = std::max(log.allocations_used, index + 1);
}

// Two buffers may share host memory, so this frees one entry only, and `bytes` tells which.
void forget(const void *pointer, std::size_t bytes = 0) {
  const std::lock_guard lock(table_mutex);
  for (checks::allocation &entry : the_log().allocations) {
    if (entry.end == 0 || entry.begin != reinterpret_cast<std::uint64_t>(pointer)) continue;
    if (bytes != 0 && entry.end - entry.begin != bytes) continue;
    entry.end = 0;
    return;
  }
}

// A GPU's allocations start on a cache line, and no verdict should depend on this heap's luck.
cl_uint aligned(cl_uint alignment) {
  return std::max<cl_uint>(alignment, pyjm::rules::surface_alignment_bytes);
}

// Unlisted bytes after each allocation, so that a pointer which overshoots is not the next one's.
std::size_t with_gap(std::size_t bytes) {
  constexpr std::size_t least = std::size_t{1} << 12;
  constexpr std::size_t most = std::size_t{1} << 20;
  const std::size_t padded = bytes + std::clamp(bytes, least, most);
  return bytes == 0 || padded < bytes ? bytes : padded;
}

clHostMemAllocINTEL_fn host_alloc;
clDeviceMemAllocINTEL_fn device_alloc;
clSharedMemAllocINTEL_fn shared_alloc;
clMemBlockingFreeINTEL_fn blocking_free;
clCreateBufferWithPropertiesINTEL_fn create_buffer;

void *listed_host_alloc(cl_context context, const cl_mem_properties_intel *properties,
                        std::size_t bytes, cl_uint alignment, cl_int *status) {
  void *pointer = host_alloc(context, properties, with_gap(bytes), aligned(alignment), status);
  remember(pointer, bytes);
  return pointer;
}

template <auto *Original>
void *listed_alloc(cl_context context, cl_device_id device,
                   const cl_mem_properties_intel *properties, std::size_t bytes, cl_uint alignment,
                   cl_int *status) {
  void *pointer =
      (*Original)(context, device, properties, with_gap(bytes), aligned(alignment), status);
  remember(pointer, bytes);
  return pointer;
}

cl_int listed_free(cl_context context, void *pointer) {
  forget(pointer);
  return blocking_free(context, pointer);
}

struct buffer_place {
  void *pointer;
  std::size_t bytes;
};

// No query gives the address that kernels see, but a native kernel is handed it.
void *device_address(cl_context context, cl_mem buffer) {
  struct probe {
    void *memory;
    void **found;
  };
  cl_device_id device = nullptr;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(void *), static_cast<void *>(&device),
                   nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  if (queue == nullptr) return nullptr;
  void *found = nullptr;
  probe argument{buffer, &found};
  const void *place = static_cast<const void *>(&argument.memory);
  const auto read = [](void *copy) {
    *static_cast<probe *>(copy)->found = static_cast<probe *>(copy)->memory;
  };
  clEnqueueNativeKernel(queue, read, &argument, sizeof(argument), 1, &buffer, &place, 0, nullptr,
                        nullptr);
  clFinish(queue);
  clReleaseCommandQueue(queue);
  return found;
}

cl_mem listed(cl_context context, cl_mem buffer, std::size_t bytes) {
  if (buffer == nullptr) return buffer;
  void *pointer = device_address(context, buffer);
  if (pointer == nullptr) {
    const std::lock_guard lock(table_mutex);
    note_completeness(false);
    return buffer;
  }
  remember(pointer, bytes);
  const auto release = [](cl_mem /*buffer*/, void *data) {
    const auto *place = static_cast<buffer_place *>(data);
    forget(place->pointer, place->bytes);
    delete place;
  };
  clSetMemObjectDestructorCallback(buffer, release, new buffer_place{pointer, bytes});
  return buffer;
}

cl_mem listed_create_buffer(cl_context context, const cl_mem_properties_intel *properties,
                            cl_mem_flags flags, std::size_t bytes, void *host, cl_int *status) {
  return listed(context, create_buffer(context, properties, flags, bytes, host, status), bytes);
}

template <typename Function> void *replace(Function &original, void *found, Function with) {
  original = reinterpret_cast<Function>(found);
  return reinterpret_cast<void *>(with);
}

} // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
  static auto *const original = next<decltype(clCreateBuffer)>("clCreateBuffer");
  return listed(context, original(context, flags, size, host_ptr, errcode_ret), size);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
  static auto *const original = next<decltype(clGetExtensionFunctionAddressForPlatform)>(
      "clGetExtensionFunctionAddressForPlatform");
  void *found = original(platform, func_name);
  if (found == nullptr) return found;
  const std::string_view name = func_name;
  if (name == "clHostMemAllocINTEL") return replace(host_alloc, found, listed_host_alloc);
  if (name == "clDeviceMemAllocINTEL")
    return replace(device_alloc, found, listed_alloc<&device_alloc>);
  if (name == "clSharedMemAllocINTEL")
    return replace(shared_alloc, found, listed_alloc<&shared_alloc>);
  if (name == "clMemBlockingFreeINTEL") return replace(blocking_free, found, listed_free);
  if (name == "clCreateBufferWithPropertiesINTEL")
    return replace(create_buffer, found, listed_create_buffer);
  return found;
}
