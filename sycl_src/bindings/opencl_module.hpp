// Modules on OpenCL: the CPU device, and a GPU's second driver.
#pragma once

#include "sycl_module.hpp"

#include <CL/cl.h>
#include <sycl/backend/opencl.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace pyjm::bindings {

class opencl_module final : public device_module {
public:
  opencl_module(const sycl::queue &queue, module_format format, const std::string &input,
                const std::string &options)
      : context_(queue.get_context()) {
    const auto context = own(sycl::get_native<opencl>(context_), clReleaseContext);
    const auto device = own(sycl::get_native<opencl>(queue.get_device()), clReleaseDevice);
    cl_device_id device_id = device.get();
    const auto *bytes = reinterpret_cast<const unsigned char *>(input.data());
    const std::size_t size = input.size();
    cl_int status = CL_SUCCESS;
    cl_program program = format == module_format::spirv
                             ? clCreateProgramWithIL(context.get(), bytes, size, &status)
                             : clCreateProgramWithBinary(context.get(), 1, &device_id, &size,
                                                         &bytes, nullptr, &status);
    require_success(status, "creating the OpenCL program");
    program_ = own(program, clReleaseProgram);
    status = clBuildProgram(program, 1, &device_id, options.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS)
      throw std::runtime_error(build_log(device_id) + '\n' + failure(status, "clBuildProgram"));
  }

  std::string machine_code() const override {
    // There is an entry for each device of the program, and only ours was built for.
    std::vector<std::size_t> sizes(context_.get_devices().size());
    require_success(clGetProgramInfo(program_.get(), CL_PROGRAM_BINARY_SIZES,
                                     sizes.size() * sizeof(std::size_t), sizes.data(), nullptr),
                    "clGetProgramInfo");
    const auto ours = std::max_element(sizes.begin(), sizes.end());
    std::string code(*ours, '\0');
    std::vector<char *> buffers(sizes.size(), nullptr);
    buffers[ours - sizes.begin()] = code.data();
    require_success(clGetProgramInfo(program_.get(), CL_PROGRAM_BINARIES,
                                     buffers.size() * sizeof(char *),
                                     static_cast<void *>(buffers.data()), nullptr),
                    "clGetProgramInfo");
    return code;
  }

  sycl::kernel kernel(const std::string &name) const override {
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program_.get(), name.c_str(), &status);
    require_success(status, "clCreateKernel");
    return sycl::make_kernel<opencl>(own(handle, clReleaseKernel).get(), context_);
  }

private:
  static constexpr sycl::backend opencl = sycl::backend::opencl;

  static std::string failure(cl_int status, const std::string &call) {
    return call + " failed with error " + std::to_string(status);
  }

  static void require_success(cl_int status, const char *call) {
    if (status != CL_SUCCESS) throw std::runtime_error(failure(status, call));
  }

  std::string build_log(cl_device_id device) const {
    std::size_t size = 0;
    clGetProgramBuildInfo(program_.get(), device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::vector<char> log(size + 1);
    clGetProgramBuildInfo(program_.get(), device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    return log.data();
  }

  sycl::context context_;
  std::shared_ptr<std::remove_pointer_t<cl_program>> program_;
};

} // namespace pyjm::bindings
