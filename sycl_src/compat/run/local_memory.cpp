// Linked into a program by `pyjm run`: tells the checks how large each local argument is.
//
// <pyjm/checks/instrument.hpp> gives a kernel one more parameter for that. The SYCL runtime does
// not know of it, so it is set here, whenever the runtime sets a local argument.
#define CL_TARGET_OPENCL_VERSION 300

#include "local_memory.hpp"

#include "interpose.hpp"

#include <pyjm/checks/instrument.hpp>

namespace {

namespace checks = pyjm::detail::checks;

// For each launch, one thread sets the kernel's arguments, from the first to the last.
struct launch {
  cl_kernel kernel = nullptr;
  cl_uint last_index = 0;
  int local_count = 0;
  checks::local_sizes sizes{};
  bool takes_sizes = false;
};

thread_local launch current;

} // namespace

void pyjm::run::instrument_local_memory(std::vector<std::uint32_t> &module) {
  checks::instrument_local_memory(module);
}

std::size_t pyjm::run::local_bytes_of_checks(cl_kernel kernel) {
  return kernel == current.kernel && current.takes_sizes ? sizeof(checks::local_table) : 0;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, std::size_t arg_size,
                      const void *arg_value) {
  static auto *const original = pyjm::run::next<decltype(clSetKernelArg)>("clSetKernelArg");
  if (kernel != current.kernel || arg_index <= current.last_index) current = {kernel};
  current.last_index = arg_index;

  cl_uint count = 0;
  if (arg_value == nullptr && current.local_count < checks::local_parameter_count &&
      clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(count), &count, nullptr) == CL_SUCCESS) {
    current.sizes.bytes[current.local_count++] = arg_size;
    // Any other kernel refuses this, or has its last argument set again by the runtime.
    current.takes_sizes =
        original(kernel, count - 1, sizeof(current.sizes), &current.sizes) == CL_SUCCESS;
  }
  return original(kernel, arg_index, arg_size, arg_value);
}
