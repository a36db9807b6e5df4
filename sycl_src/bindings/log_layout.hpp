// The structures of <pyjm/checks/log.hpp>, described in the form that numpy.dtype takes. Every
// type, offset and size comes from the compiler, so Python cannot read the log by another layout.
#pragma once

#include <pyjm/checks/log.hpp>

#include <pybind11/pybind11.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <type_traits>

namespace pyjm::bindings {

namespace py = pybind11;
namespace checks = detail::checks;

// `T` is an integer, a string of fixed length or an array. Each structure has a specialisation.
template <typename T> py::object layout_of() {
  using item = std::remove_extent_t<T>;
  if constexpr (std::is_same_v<item, char>) return py::str("S" + std::to_string(sizeof(T)));
  else if constexpr (std::is_array_v<T>) return py::make_tuple(layout_of<item>(), std::extent_v<T>);
  else {
    static_assert(std::is_integral_v<T>, "list this structure's fields in a specialisation");
    return py::str((std::is_signed_v<T> ? "i" : "u") + std::to_string(sizeof(T)));
  }
}

struct field {
  const char *name;
  py::object layout;
  std::size_t offset;
};

template <typename Structure> py::object structure(std::initializer_list<field> fields) {
  py::list names, formats, offsets;
  for (const field &each : fields) {
    names.append(each.name);
    formats.append(each.layout);
    offsets.append(each.offset);
  }
  return py::dict(py::arg("names") = names, py::arg("formats") = formats,
                  py::arg("offsets") = offsets, py::arg("itemsize") = sizeof(Structure));
}

#define PYJM_DETAIL_FIELD(name)                                                                    \
  field {                                                                                          \
    #name, layout_of<decltype(owner::name)>(), offsetof(owner, name)                               \
  }

// Python finds `violation::differing` by counting these, so they are listed as they are declared.
template <> inline py::object layout_of<checks::arguments>() {
  using owner = checks::arguments;
  return structure<owner>({PYJM_DETAIL_FIELD(address), PYJM_DETAIL_FIELD(stride),
                           PYJM_DETAIL_FIELD(layout), PYJM_DETAIL_FIELD(row_index),
                           PYJM_DETAIL_FIELD(col_index), PYJM_DETAIL_FIELD(height),
                           PYJM_DETAIL_FIELD(width), PYJM_DETAIL_FIELD(col_stride)});
}

template <> inline py::object layout_of<checks::signature>() {
  using owner = checks::signature;
  return structure<owner>({PYJM_DETAIL_FIELD(operation), PYJM_DETAIL_FIELD(form),
                           PYJM_DETAIL_FIELD(types), PYJM_DETAIL_FIELD(use),
                           PYJM_DETAIL_FIELD(rows), PYJM_DETAIL_FIELD(cols),
                           PYJM_DETAIL_FIELD(depth)});
}

template <> inline py::object layout_of<checks::circumstances>() {
  using owner = checks::circumstances;
  return structure<owner>({PYJM_DETAIL_FIELD(capacity), PYJM_DETAIL_FIELD(allocation),
                           PYJM_DETAIL_FIELD(unset_tiles), PYJM_DETAIL_FIELD(rival_line)});
}

template <> inline py::object layout_of<checks::violation>() {
  using owner = checks::violation;
  return structure<owner>({PYJM_DETAIL_FIELD(rules), PYJM_DETAIL_FIELD(line),
                           PYJM_DETAIL_FIELD(lanes), PYJM_DETAIL_FIELD(lanes_present),
                           PYJM_DETAIL_FIELD(lanes_calling), PYJM_DETAIL_FIELD(lane),
                           PYJM_DETAIL_FIELD(known), PYJM_DETAIL_FIELD(differing),
                           PYJM_DETAIL_FIELD(own_value), PYJM_DETAIL_FIELD(first)});
}

template <> inline py::object layout_of<checks::record>() {
  using owner = checks::record;
  return structure<owner>(
      {PYJM_DETAIL_FIELD(what), PYJM_DETAIL_FIELD(call), PYJM_DETAIL_FIELD(file)});
}

template <> inline py::object layout_of<checks::allocation>() {
  using owner = checks::allocation;
  return structure<owner>({PYJM_DETAIL_FIELD(begin), PYJM_DETAIL_FIELD(end)});
}

template <> inline py::object layout_of<checks::python_fault>() {
  using owner = checks::python_fault;
  return structure<owner>(
      {PYJM_DETAIL_FIELD(kind), PYJM_DETAIL_FIELD(line), PYJM_DETAIL_FIELD(values)});
}

template <> inline py::object layout_of<checks::array_geometry>() {
  using owner = checks::array_geometry;
  return structure<owner>({PYJM_DETAIL_FIELD(element_bytes), PYJM_DETAIL_FIELD(layout),
                           PYJM_DETAIL_FIELD(row_strides), PYJM_DETAIL_FIELD(run_bytes),
                           PYJM_DETAIL_FIELD(run_strides), PYJM_DETAIL_FIELD(run_counts)});
}

template <> inline py::object layout_of<checks::python_faults>() {
  using owner = checks::python_faults;
  return structure<owner>({PYJM_DETAIL_FIELD(error), PYJM_DETAIL_FIELD(warnings)});
}

template <> inline py::object layout_of<checks::counter>() {
  using owner = checks::counter;
  return structure<owner>({PYJM_DETAIL_FIELD(operations)});
}

template <> inline py::object layout_of<checks::log>() {
  using owner = checks::log;
  return structure<owner>({PYJM_DETAIL_FIELD(counters), PYJM_DETAIL_FIELD(faults),
                           PYJM_DETAIL_FIELD(recorded), PYJM_DETAIL_FIELD(overflown),
                           PYJM_DETAIL_FIELD(incomplete), PYJM_DETAIL_FIELD(allocations_used),
                           PYJM_DETAIL_FIELD(keys), PYJM_DETAIL_FIELD(arrays),
                           PYJM_DETAIL_FIELD(allocations), PYJM_DETAIL_FIELD(records)});
}

#undef PYJM_DETAIL_FIELD

} // namespace pyjm::bindings
