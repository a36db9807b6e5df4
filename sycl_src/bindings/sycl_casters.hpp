// dpctl's queues and devices as arguments.
//
// dpctl4pybind11.hpp is not used. Its casters share a static that is made on first use and releases
// the GIL meanwhile, which deadlocks two threads. It also starts a queue on the default device.
#pragma once

#include <pybind11/pybind11.h>
#include <sycl/sycl.hpp>

#include <dpctl_capi.h>

namespace pyjm::bindings {

inline void import_dpctl_types() {
  if (import_dpctl___sycl_device() != 0 || import_dpctl___sycl_queue() != 0)
    throw pybind11::error_already_set();
}

// Points into the Python object, which lives as long as the call.
template <typename Object> struct borrowing_caster {
  template <typename> using cast_op_type = Object &;
  operator Object &() { return *object; } // NOLINT(misc-explicit-constructor): pybind11 needs it
  Object *object = nullptr;
};

} // namespace pyjm::bindings

namespace pybind11::detail {

template <> struct type_caster<sycl::queue> : pyjm::bindings::borrowing_caster<sycl::queue> {
  static constexpr auto name = const_name("dpctl.SyclQueue");
  bool load(handle source, bool /*convert*/) {
    if (PyObject_TypeCheck(source.ptr(), &PySyclQueueType) == 0) return false;
    auto *wrapper = reinterpret_cast<PySyclQueueObject *>(source.ptr());
    object = reinterpret_cast<sycl::queue *>(SyclQueue_GetQueueRef(wrapper));
    return object != nullptr;
  }
};

template <> struct type_caster<sycl::device> : pyjm::bindings::borrowing_caster<sycl::device> {
  static constexpr auto name = const_name("dpctl.SyclDevice");
  bool load(handle source, bool /*convert*/) {
    if (PyObject_TypeCheck(source.ptr(), &PySyclDeviceType) == 0) return false;
    auto *wrapper = reinterpret_cast<PySyclDeviceObject *>(source.ptr());
    object = reinterpret_cast<sycl::device *>(SyclDevice_GetDeviceRef(wrapper));
    return object != nullptr;
  }
};

} // namespace pybind11::detail
