// Linked into a program by `pyjm run`: under a GPU's profile, the CPU device poses as that GPU.
//
// The answers are changed where the SYCL runtime calls OpenCL, so every query and selector that is
// built on them agrees.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "interpose.hpp"
#include "local_memory.hpp"

#include <pyjm/config.hpp>

#include <CL/cl.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <string>

// From pyjm/_hardware/limits.py. Where it has none, the CPU device's own limit holds.
#ifndef PYJM_DETAIL_MAX_WORK_GROUP_SIZE
#define PYJM_DETAIL_MAX_WORK_GROUP_SIZE SIZE_MAX
#endif
#ifndef PYJM_DETAIL_LOCAL_MEMORY_BYTES
#define PYJM_DETAIL_LOCAL_MEMORY_BYTES SIZE_MAX
#endif

namespace {

using pyjm::run::next;

constexpr bool is_gpu = !pyjm::rules::is_amx(pyjm::config::engine);
constexpr cl_device_type posed_type = is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
constexpr std::size_t max_work_group_size = PYJM_DETAIL_MAX_WORK_GROUP_SIZE;
constexpr cl_ulong local_memory_bytes = PYJM_DETAIL_LOCAL_MEMORY_BYTES;

template <typename T> void lower_to(T limit, void *answer, std::size_t count = 1) {
  auto *values = static_cast<T *>(answer);
  std::transform(values, values + count, values, [=](T value) { return std::min(value, limit); });
}

// What the kernel declares, and what its arguments ask for.
cl_ulong local_memory_of(cl_kernel kernel, cl_command_queue queue) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(void *), static_cast<void *>(&device),
                        nullptr);
  cl_ulong bytes = 0;
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(bytes), &bytes,
                           nullptr);
  return bytes - std::min<cl_ulong>(bytes, pyjm::run::local_bytes_of_checks(kernel));
}

// The CPU's driver refuses the options of a GPU's, such as the one that grf_size<256> becomes.
std::string without_gpu_options(const char *options) {
  std::string kept = std::string(" ") + (options != nullptr ? options : "");
  for (std::size_t at = kept.find(" -ze-"); at != std::string::npos; at = kept.find(" -ze-", at))
    kept.erase(at, kept.find(' ', at + 1) - at);
  return kept;
}

} // namespace

// A real GPU stays out of sight, because the log is in the process's own memory.
cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
  static auto *const original = next<decltype(clGetDeviceIDs)>("clGetDeviceIDs");
  if ((device_type & (posed_type | CL_DEVICE_TYPE_DEFAULT)) == 0) return CL_DEVICE_NOT_FOUND;
  return original(platform, CL_DEVICE_TYPE_CPU, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, std::size_t param_value_size,
                       void *param_value, std::size_t *param_value_size_ret) {
  static auto *const original = next<decltype(clGetDeviceInfo)>("clGetDeviceInfo");
  const cl_int status =
      original(device, param_name, param_value_size, param_value, param_value_size_ret);
  if (!is_gpu || status != CL_SUCCESS || param_value == nullptr) return status;
  switch (param_name) {
  case CL_DEVICE_TYPE: *static_cast<cl_device_type *>(param_value) = posed_type; break;
  // The runtime then copies a buffer's host array, so kernels never see that array's alignment.
  case CL_DEVICE_HOST_UNIFIED_MEMORY: *static_cast<cl_bool *>(param_value) = CL_FALSE; break;
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: lower_to(max_work_group_size, param_value); break;
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: lower_to(max_work_group_size, param_value, 3); break;
  case CL_DEVICE_LOCAL_MEM_SIZE: lower_to(local_memory_bytes, param_value); break;
  default: break;
  }
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, std::size_t param_value_size,
                                void *param_value, std::size_t *param_value_size_ret) {
  static auto *const original =
      next<decltype(clGetKernelWorkGroupInfo)>("clGetKernelWorkGroupInfo");
  const cl_int status =
      original(kernel, device, param_name, param_value_size, param_value, param_value_size_ret);
  if (status == CL_SUCCESS && param_value != nullptr && param_name == CL_KERNEL_WORK_GROUP_SIZE)
    lower_to(max_work_group_size, param_value);
  return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
  static auto *const original = next<decltype(clBuildProgram)>("clBuildProgram");
  return original(program, num_devices, device_list, without_gpu_options(options).c_str(),
                  pfn_notify, user_data);
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        void (*pfn_notify)(cl_program, void *), void *user_data) {
  static auto *const original = next<decltype(clCompileProgram)>("clCompileProgram");
  return original(program, num_devices, device_list, without_gpu_options(options).c_str(),
                  num_input_headers, input_headers, header_include_names, pfn_notify, user_data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const std::size_t *global_work_offset,
                              const std::size_t *global_work_size,
                              const std::size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  static auto *const original = next<decltype(clEnqueueNDRangeKernel)>("clEnqueueNDRangeKernel");
  if (local_work_size != nullptr &&
      std::accumulate(local_work_size, local_work_size + work_dim, std::size_t{1},
                      std::multiplies<>()) > max_work_group_size)
    return CL_INVALID_WORK_GROUP_SIZE; // the runtime's exception then names the limit
  if (const cl_ulong bytes = local_memory_of(kernel, command_queue); bytes > local_memory_bytes) {
    std::fprintf(stderr, "pyjm: a kernel needs %lu bytes of local memory, and %s has %lu.\n", bytes,
                 PYJM_DETAIL_TEXT(PYJM_ARCH), local_memory_bytes);
    return CL_OUT_OF_RESOURCES;
  }
  return original(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                  local_work_size, num_events_in_wait_list, event_wait_list, event);
}
