// Source to SPIR-V, and SPIR-V or saved machine code to kernels.
#pragma once

#include <CL/cl.h>
#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace pyjm::bindings {

namespace syclex = sycl::ext::oneapi::experimental;

// The SPIR-V arrives as files, through SYCL_DUMP_IMAGES. No call returns it: the runtime drops an
// image that no device at hand can run, as it does every native kernel on a plain CPU.
inline std::string translate(const sycl::queue &queue, const std::string &source,
                             const std::vector<std::string> &options,
                             const std::vector<std::string> &instantiations) {
  auto bundle = syclex::create_kernel_bundle_from_source(queue.get_context(),
                                                         syclex::source_language::sycl, source);
  std::string log;
  syclex::compile(bundle, {queue.get_device()},
                  syclex::properties{syclex::build_options(options), syclex::save_log(&log),
                                     syclex::registered_names(instantiations)});
  return log;
}

inline void require_success(cl_int status, const char *call) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(std::string(call) + " failed with error " + std::to_string(status));
}

class device_module {
public:
  using executable = sycl::kernel_bundle<sycl::bundle_state::executable>;

  static device_module from_spirv(const sycl::queue &queue, const std::string &spirv,
                                  const std::vector<std::string> &options) {
    const auto *first = reinterpret_cast<const std::byte *>(spirv.data());
    auto source = syclex::create_kernel_bundle_from_source(
        queue.get_context(), syclex::source_language::spirv,
        std::vector<std::byte>(first, first + spirv.size()));
    device_module built(queue.get_context());
    built.bundle_ = syclex::build(source, {queue.get_device()},
                                  syclex::properties{syclex::build_options(options)});
    return built;
  }

  // SYCL cannot load machine code, so this and machine_code() speak OpenCL.
  static device_module from_machine_code(const sycl::queue &queue, const std::string &code) {
    const auto context = own(sycl::get_native<opencl>(queue.get_context()), clReleaseContext);
    const auto device = own(sycl::get_native<opencl>(queue.get_device()), clReleaseDevice);
    cl_device_id device_id = device.get();
    const auto *bytes = reinterpret_cast<const unsigned char *>(code.data());
    const std::size_t size = code.size();
    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithBinary(context.get(), 1, &device_id, &size, &bytes, nullptr, &status);
    require_success(status, "clCreateProgramWithBinary");
    device_module loaded(queue.get_context());
    loaded.program_ = own(program, clReleaseProgram);
    require_success(clBuildProgram(program, 1, &device_id, "", nullptr, nullptr), "clBuildProgram");
    return loaded;
  }

  // Empty where the back end is not OpenCL.
  std::string machine_code() const {
    if (!bundle_ || context_.get_backend() != opencl) return {};
    const auto program = own(sycl::get_native<opencl>(*bundle_).at(0), clReleaseProgram);
    // One entry for each device of the context, and only ours was built for.
    std::vector<std::size_t> sizes(context_.get_devices().size());
    require_success(clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES,
                                     sizes.size() * sizeof(std::size_t), sizes.data(), nullptr),
                    "clGetProgramInfo");
    const auto ours = std::max_element(sizes.begin(), sizes.end());
    std::string code(*ours, '\0');
    std::vector<char *> buffers(sizes.size(), nullptr);
    buffers[ours - sizes.begin()] = code.data();
    require_success(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES,
                                     buffers.size() * sizeof(char *),
                                     static_cast<void *>(buffers.data()), nullptr),
                    "clGetProgramInfo");
    return code;
  }

  sycl::kernel kernel(const std::string &name) {
    if (bundle_) return bundle_->ext_oneapi_get_kernel(name);
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(program_.get(), name.c_str(), &status);
    require_success(status, "clCreateKernel");
    return sycl::make_kernel<opencl>(own(handle, clReleaseKernel).get(), context_);
  }

private:
  static constexpr sycl::backend opencl = sycl::backend::opencl;

  template <typename Object>
  static std::shared_ptr<Object> own(Object *handle, cl_int (*release)(Object *)) {
    return {handle, release};
  }

  explicit device_module(sycl::context context) : context_(std::move(context)) {}

  sycl::context context_;
  std::optional<executable> bundle_;
  std::shared_ptr<std::remove_pointer_t<cl_program>> program_;
};

} // namespace pyjm::bindings
