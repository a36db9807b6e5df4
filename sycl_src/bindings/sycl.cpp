// pyjm._sycl: what dpctl does not offer, on dpctl's queues. Whatever can take long releases the
// GIL.
#define CL_TARGET_OPENCL_VERSION 300

#include "level_zero_module.hpp"
#include "opencl_module.hpp"
#include "sycl_casters.hpp"
#include "sycl_launch.hpp"
#include "without_gil.hpp"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace py::literals;
using namespace pyjm::bindings;
namespace syclex = sycl::ext::oneapi::experimental;

namespace {

// Every name that DPC++ has for the device's architecture.
std::vector<std::string> architecture_names(const sycl::device &device) {
  using syclex::architecture;
  architecture actual = architecture::unknown;
  try {
    actual = device.get_info<syclex::info::device::architecture>();
  } catch (const sycl::exception &) {
    return {}; // some drivers cannot say
  }
  std::vector<std::string> names;
  // NOLINTBEGIN(bugprone-reserved-identifier): the list expects these names
#define __SYCL_ARCHITECTURE(NAME, VALUE)                                                           \
  if (actual == architecture::NAME) names.emplace_back(#NAME);
#define __SYCL_ARCHITECTURE_ALIAS(NAME, VALUE) __SYCL_ARCHITECTURE(NAME, VALUE)
#define __SYCL_ARCHITECTURE_CONDITIONAL(NAME, VALUE, GUARD) __SYCL_ARCHITECTURE(NAME, VALUE)
  // NOLINTEND(bugprone-reserved-identifier)
#include <sycl/ext/oneapi/experimental/device_architecture.def>
  // pyjm is built with the headers of 2026.0, and a later runtime knows one architecture more.
  constexpr std::uint64_t crescent_island = 0x8c2c00000;
  if (names.empty() && static_cast<std::uint64_t>(actual) == crescent_island)
    names.emplace_back("intel_gpu_cri");
  return names;
}

py::list matrix_combinations(const sycl::device &device) {
  // In the order of matrix_type.
  static constexpr std::array type_names{"bf16",   "fp16",   "tf32",  "fp32",  "fp64",
                                         "int8",   "int16",  "int32", "int64", "uint8",
                                         "uint16", "uint32", "uint64"};
  const auto name = [](syclex::matrix::matrix_type type) {
    const auto index = static_cast<std::size_t>(type);
    return index < type_names.size() ? type_names.at(index) : "type" + std::to_string(index);
  };
  // Intel's GPUs mix the two forms in one record, so each dimension is read by itself.
  const auto sizes = [](std::size_t maximum, std::size_t exact) {
    return py::make_tuple(maximum != 0 ? maximum : exact, maximum != 0);
  };
  py::list rows;
  try {
    for (const auto &row : device.get_info<syclex::info::device::matrix_combinations>())
      rows.append(py::make_tuple(sizes(row.max_msize, row.msize), sizes(row.max_nsize, row.nsize),
                                 sizes(row.max_ksize, row.ksize), name(row.atype), name(row.btype),
                                 name(row.ctype), name(row.dtype)));
  } catch (const sycl::exception &) {
    return py::list(); // the query needs the architecture
  }
  return rows;
}

std::unique_ptr<device_module> make_module(const sycl::queue &queue, module_format format,
                                           const std::string &input, const std::string &options) {
  if (queue.get_backend() == sycl::backend::opencl)
    return std::make_unique<opencl_module>(queue, format, input, options);
  if (queue.get_backend() == sycl::backend::ext_oneapi_level_zero)
    return std::make_unique<level_zero_module>(queue, format, input, options);
  throw std::runtime_error("pyjm builds kernels on Level Zero and OpenCL only");
}

// Other modules may have registered sycl::kernel itself with pybind11.
struct device_kernel {
  sycl::kernel kernel;
};

} // namespace

PYBIND11_MODULE(_sycl, module) {
  using unlocked = py::call_guard<without_gil>;
  import_dpctl_types();
  without_gil::wait_for_calls_at_exit();

  module.def("architecture_names", architecture_names);
  module.def("matrix_combinations", matrix_combinations);
  module.def("copy", pyjm::bindings::copy, "queue"_a, "dest"_a, "source"_a, "bytes"_a, "rows"_a = 1,
             "pitch"_a = 0, unlocked());

  py::class_<local_memory>(module, "LocalMemory")
      .def(py::init<std::size_t>())
      .def_readonly("bytes", &local_memory::bytes);

  py::class_<device_kernel>(module, "DeviceKernel")
      .def(
          "launch",
          [](const device_kernel &self, sycl::queue &queue, const sizes &global, const sizes &local,
             const std::vector<argument> &arguments) {
            launch(queue, self.kernel, global, local, arguments);
          },
          unlocked());

  py::class_<device_module>(module, "DeviceModule")
      .def_static(
          "from_spirv",
          [](const sycl::queue &queue, const std::string &spirv, const std::string &options) {
            return make_module(queue, module_format::spirv, spirv, options);
          },
          unlocked())
      .def_static(
          "from_machine_code",
          [](const sycl::queue &queue, const std::string &code) {
            return make_module(queue, module_format::machine_code, code, "");
          },
          unlocked())
      .def("machine_code", [](const device_module &self) { return py::bytes(self.machine_code()); })
      .def(
          "kernel",
          [](const device_module &self, const std::string &name) {
            return device_kernel{self.kernel(name)};
          },
          unlocked());
}
