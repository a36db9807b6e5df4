// pyjm._dlpack: both ends of the DLPack protocol. NumPy's own takes neither bfloat16 nor devices.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace py = pybind11;
using namespace py::literals;

namespace {

// The layouts of DLPack 1.x's DLTensor, DLManagedTensor and DLManagedTensorVersioned.
struct tensor {
  void *data;
  std::int32_t device_type, device_id;
  std::int32_t ndim;
  std::uint8_t type_code, type_bits;
  std::uint16_t type_lanes;
  std::int64_t *shape, *strides;
  std::uint64_t byte_offset;
};

struct legacy_managed {
  static constexpr const char *name = "dltensor";
  static constexpr const char *used_name = "used_dltensor";
  tensor body;
  void *context;
  void (*deleter)(legacy_managed *);
};

struct versioned_managed {
  static constexpr const char *name = "dltensor_versioned";
  static constexpr const char *used_name = "used_dltensor_versioned";
  std::uint32_t major, minor;
  void *context;
  void (*deleter)(versioned_managed *);
  std::uint64_t flags;
  tensor body;
};

constexpr std::uint64_t read_only_flag = 1;

template <typename Managed> Managed *unused_in(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, Managed::name) == 0) return nullptr;
  return static_cast<Managed *>(PyCapsule_GetPointer(capsule, Managed::name));
}

template <typename Managed> void release(void *pointer) {
  auto *managed = static_cast<Managed *>(pointer);
  if (managed != nullptr && managed->deleter != nullptr) managed->deleter(managed);
}

template <typename Managed>
py::dict take(const py::capsule &capsule, Managed *managed, bool read_only) {
  PyCapsule_SetName(capsule.ptr(), Managed::used_name);
  const py::capsule owner(managed, &release<Managed>);
  const tensor &body = managed->body;
  const auto values = [&](const std::int64_t *first) {
    return py::tuple(py::cast(std::vector(first, first + body.ndim)));
  };
  return py::dict("pointer"_a = reinterpret_cast<std::uintptr_t>(body.data) + body.byte_offset,
                  "shape"_a = values(body.shape),
                  "strides"_a =
                      body.strides != nullptr ? py::object(values(body.strides)) : py::none(),
                  "type"_a = py::make_tuple(body.type_code, body.type_bits, body.type_lanes),
                  "device"_a = py::make_tuple(body.device_type, body.device_id),
                  "read_only"_a = read_only, "owner"_a = owner);
}

py::dict consume(const py::capsule &capsule) {
  if (auto *managed = unused_in<versioned_managed>(capsule.ptr())) {
    if (managed->major != 1) throw py::buffer_error("pyjm reads DLPack 1.x only");
    return take(capsule, managed, (managed->flags & read_only_flag) != 0);
  }
  if (auto *managed = unused_in<legacy_managed>(capsule.ptr()))
    return take(capsule, managed, false);
  throw py::buffer_error("__dlpack__ returned a capsule that holds no tensor, or a used one");
}

template <typename Managed> struct exported {
  Managed managed{};
  std::vector<std::int64_t> shape, strides;
  py::object owner;
};

template <typename Managed>
py::capsule wrap(Managed managed, const py::object &owner, const std::vector<std::int64_t> &shape,
                 const std::vector<std::int64_t> &strides) {
  auto *held = new exported<Managed>{managed, shape, strides, owner};
  held->managed.body.shape = held->shape.data();
  held->managed.body.strides = held->strides.data();
  held->managed.context = held;
  held->managed.deleter = [](Managed *self) {
    // A consumer may let go on any thread, or after the interpreter has ended.
    if (Py_IsInitialized() == 0) return;
    const py::gil_scoped_acquire gil;
    delete static_cast<exported<Managed> *>(self->context);
  };
  return py::capsule(&held->managed, Managed::name,
                     [](PyObject *capsule) { release<Managed>(unused_in<Managed>(capsule)); });
}

py::capsule produce(const py::object &owner, std::uintptr_t pointer, std::uint64_t byte_offset,
                    const std::vector<std::int64_t> &shape,
                    const std::vector<std::int64_t> &strides, std::pair<int, int> type,
                    std::pair<int, int> device, bool read_only, bool versioned) {
  const tensor body{reinterpret_cast<void *>(pointer),
                    device.first,
                    device.second,
                    static_cast<std::int32_t>(shape.size()),
                    static_cast<std::uint8_t>(type.first),
                    static_cast<std::uint8_t>(type.second),
                    1,
                    nullptr,
                    nullptr,
                    byte_offset};
  if (!versioned) return wrap(legacy_managed{body, nullptr, nullptr}, owner, shape, strides);
  return wrap(versioned_managed{1, 0, nullptr, nullptr, read_only ? read_only_flag : 0, body},
              owner, shape, strides);
}

} // namespace

PYBIND11_MODULE(_dlpack, module) {
  module.def("consume", consume);
  module.def("produce", produce, "owner"_a, "pointer"_a, "byte_offset"_a, "shape"_a, "strides"_a,
             "type"_a, "device"_a, "read_only"_a, "versioned"_a);
}
