// pyjm._cxx_rules: the restrictions, for Python. It has no SYCL in it, so it loads anywhere, and
// fast.
#include "log_layout.hpp"

#include <pyjm/checks/instrument.hpp>
#include <pyjm/checks/site.hpp>
#include <pyjm/restrictions.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <string>

namespace py = pybind11;
using namespace py::literals;
using namespace pyjm::rules;
using pyjm::detail::operation;
using pyjm::detail::checks::form;
using pyjm::rules::detail::engine_family;

namespace {

template <typename Enum> struct enumerator {
  Enum value;
  const char *name; // in Python
};

constexpr enumerator<element> element_names[] = {
    {element::bf16, "bf16"},   {element::fp16, "fp16"},  {element::tf32, "tf32"},
    {element::fp32, "fp32"},   {element::fp64, "fp64"},  {element::int8, "int8"},
    {element::uint8, "uint8"}, {element::int32, "int32"}};
constexpr enumerator<tile_use> use_names[] = {
    {tile_use::a, "a"}, {tile_use::b, "b"}, {tile_use::accumulator, "accumulator"}};
constexpr enumerator<tile_layout> layout_names[] = {{tile_layout::row_major, "row_major"},
                                                    {tile_layout::col_major, "col_major"},
                                                    {tile_layout::packed, "packed"}};
constexpr enumerator<form> form_names[] = {{form::regular, "regular"},
                                           {form::offset, "offset"},
                                           {form::checked, "checked"},
                                           {form::fallback, "fallback"}};
constexpr enumerator<operation> operation_names[] = {
    {operation::load, "load"},        {operation::store, "store"}, {operation::fill, "fill"},
    {operation::mad, "mad"},          {operation::apply, "apply"}, {operation::copy, "copy"},
    {operation::prefetch, "prefetch"}};
constexpr enumerator<engine_family> family_names[] = {
    {engine_family::xmx, "xmx"}, {engine_family::amx, "amx"}, {engine_family::nvidia, "nvidia"}};

#define PYJM_DETAIL_ENGINE_NAME(name, ...) {engine::name, #name},
constexpr enumerator<engine> engine_names[] = {PYJM_DETAIL_ENGINES(PYJM_DETAIL_ENGINE_NAME)};
#define PYJM_DETAIL_RULE_NAME(value, name, ...) {rule::value, name},
constexpr enumerator<rule> rule_names[] = {PYJM_DETAIL_RULES(PYJM_DETAIL_RULE_NAME)};

template <typename Enum, std::size_t Count>
Enum named(const enumerator<Enum> (&names)[Count], const std::string &name) {
  for (const auto &entry : names)
    if (name == entry.name) return entry.value;
  throw py::value_error("unknown name '" + name + "'");
}

template <typename Enum, std::size_t Count>
const char *name_in(const enumerator<Enum> (&names)[Count], Enum value) {
  for (const auto &entry : names)
    if (value == entry.value) return entry.name;
  throw py::value_error("an enumerator has no name in bindings/rules.cpp");
}

template <typename Enum, std::size_t Count>
py::dict names_by_code(const enumerator<Enum> (&names)[Count]) {
  py::dict found;
  for (const auto &[value, name] : names) found[py::int_(static_cast<int>(value))] = name;
  return found;
}

// Brings any Python integer into 64 bits. One beyond 2^62 stays beyond every limit, and keeps its
// sign and its low bits, so no verdict changes.
std::int64_t saturate(const py::int_ &value) {
  constexpr std::int64_t large = std::int64_t{1} << 62;
  constexpr std::int64_t low_bits = 0xFFFF;
  const bool too_high = value > py::int_(large);
  if (!too_high && value >= py::int_(-large)) return value.cast<std::int64_t>();
  return (too_high ? large : -large) + (value & py::int_(low_bits)).cast<std::int64_t>();
}

using optional_int = std::optional<py::int_>;

std::optional<std::int64_t> saturate(const optional_int &value) {
  return value ? std::optional(saturate(*value)) : std::nullopt;
}

std::vector<std::string> names_in(rule_set set) {
  std::vector<std::string> names;
  for (const auto &[which, name] : rule_names)
    if (set.has(which)) names.emplace_back(name);
  return names;
}

py::tuple evaluate_access(const std::string &arch, const std::string &type, const py::int_ &stride,
                          const py::int_ &address, const std::string &layout, bool checked,
                          const std::optional<std::string> &use,
                          const std::optional<std::pair<py::int_, py::int_>> &shape,
                          const optional_int &row_index, const optional_int &col_index,
                          const optional_int &height, const optional_int &width,
                          const optional_int &capacity) {
  pyjm::rules::access call;
  call.type = named(element_names, type);
  call.stride = saturate(stride);
  call.address = saturate(address);
  call.layout = named(layout_names, layout);
  call.checked = checked;
  if (use) call.use = named(use_names, *use);
  if (shape) call.shape = extent{saturate(shape->first), saturate(shape->second)};
  call.row_index = saturate(row_index);
  call.col_index = saturate(col_index);
  call.height = saturate(height);
  call.width = saturate(width);
  call.capacity = saturate(capacity);
  const verdict result = evaluate(engine_of(arch), call);
  return py::make_tuple(names_in(result.broken), names_in(result.unchecked), line_offset(call));
}

// A Python integer, so that a finding can quote an index of any size.
struct unbounded {
  py::object value;

  unbounded operator/(int divisor) const { return {value.attr("__floordiv__")(divisor)}; }
  unbounded operator%(int divisor) const { return {value.attr("__mod__")(divisor)}; }
  unbounded operator*(int factor) const { return {value * py::int_(factor)}; }
  unbounded operator+(const unbounded &other) const { return {value + other.value}; }
};

py::tuple storage_of(const py::int_ &row, const py::int_ &col, const std::string &layout,
                     const std::string &type) {
  const auto stored = to_storage(std::pair<unbounded, unbounded>({row}, {col}),
                                 named(layout_names, layout), named(element_names, type));
  return py::make_tuple(stored.first.value, stored.second.value);
}

py::list list_combinations(const std::string &arch) {
  const auto sizes = [](dimension one) { return py::make_tuple(one.size, one.is_maximum); };
  const auto name = [](element type) { return name_in(element_names, type); };
  py::list rows;
  for (const auto &[shape, types] : combinations(engine_of(arch)))
    rows.append(py::make_tuple(sizes(shape.m), sizes(shape.n), sizes(shape.k), name(types.a),
                               name(types.b), name(types.c), name(types.d)));
  return rows;
}

py::list list_profiles() {
  py::list rows;
  for (const auto &[name, dpcpp_name, unit] : profiles) {
    const auto traits = pyjm::rules::detail::traits_of(unit);
    py::list sizes;
    for (int lanes = 1; lanes <= traits.sub_group_sizes; lanes *= 2)
      if (allows_sub_group_size(unit, lanes)) sizes.append(lanes);
    rows.append(py::dict(
        "name"_a = name, "dpcpp_name"_a = dpcpp_name, "engine"_a = name_in(engine_names, unit),
        "family"_a = name_in(family_names, traits.family), "has_block_io"_a = has_block_io(unit),
        "sub_group_size"_a = default_sub_group_size(unit), "sub_group_sizes"_a = py::tuple(sizes),
        "preferred_stride_multiple"_a = preferred_stride_multiple(unit)));
  }
  return rows;
}

// The new module, and the names of the kernels that take a `local_sizes`.
py::tuple instrument_local_memory(const std::string &spirv) {
  std::vector<std::uint32_t> words(spirv.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), spirv.data(), words.size() * sizeof(std::uint32_t));
  const auto with_sizes = pyjm::detail::checks::instrument_local_memory(words);
  return py::make_tuple(
      py::bytes(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(std::uint32_t)),
      with_sizes);
}

} // namespace

PYBIND11_MODULE(_cxx_rules, module) {
  py::dict rules;
  for (const auto &[which, name] : rule_names) rules[name] = is_error(which);
  module.attr("RULE_IS_ERROR") = rules;

  py::dict elements;
  for (const auto &[type, name] : element_names)
    elements[name] = py::make_tuple(size_of(type), elements_per_word(type));
  module.attr("ELEMENTS") = elements;
  module.attr("USES") = py::tuple(names_by_code(use_names).attr("values")());
  module.attr("LAYOUTS") = py::tuple(names_by_code(layout_names).attr("values")());

  // What the numbers in the checks' log stand for. A rule's code is its bit in a rule_set.
  module.attr("RULE_BY_CODE") = names_by_code(rule_names);
  module.attr("ELEMENT_BY_CODE") = names_by_code(element_names);
  module.attr("USE_BY_CODE") = names_by_code(use_names);
  module.attr("LAYOUT_BY_CODE") = names_by_code(layout_names);
  module.attr("FORM_BY_CODE") = names_by_code(form_names);
  module.attr("OPERATION_BY_CODE") = names_by_code(operation_names);
  module.attr("UNKNOWN_CAPACITY") = pyjm::detail::checks::unknown_capacity;
  module.attr("OUTSIDE_ALLOCATIONS") = pyjm::detail::checks::outside_allocations;
  module.attr("IN_LOCAL_MEMORY") = pyjm::detail::checks::in_local_memory;
  module.attr("IN_SCRATCH") = pyjm::detail::checks::in_scratch;
  module.attr("LOCAL_PARAMETER_COUNT") = pyjm::detail::checks::local_parameter_count;
  module.def("instrument_local_memory", instrument_local_memory);
  module.def("log_layout", pyjm::bindings::layout_of<pyjm::detail::checks::log>);

  module.attr("MAX_STRIDE_BYTES") = max_stride_bytes;
  module.attr("MAX_INDEX") = max_index;
  module.attr("MAX_EXTENT") = max_extent;
  module.attr("PITCH_MULTIPLE_BYTES") = pitch_multiple_bytes;
  module.attr("SURFACE_ALIGNMENT_BYTES") = surface_alignment_bytes;
  module.attr("MIN_SURFACE_WIDTH_BYTES") = min_surface_width_bytes;
  module.attr("MAX_SURFACE_HEIGHT") = max_surface_height;

  module.def("profiles", list_profiles);
  module.def("combinations", list_combinations);
  module.def("required_stride_multiple", [](const std::string &arch, const std::string &type) {
    return required_stride_multiple(engine_of(arch), named(element_names, type));
  });
  module.def("required_base_alignment", [](const std::string &arch, const std::string &type) {
    return required_base_alignment(engine_of(arch), named(element_names, type));
  });
  module.def("to_storage", storage_of);
  module.def("evaluate", evaluate_access, "arch"_a, "type"_a, "stride"_a, "address"_a, "layout"_a,
             "checked"_a, "use"_a, "shape"_a, "row_index"_a, "col_index"_a, "height"_a, "width"_a,
             "capacity"_a);
}
