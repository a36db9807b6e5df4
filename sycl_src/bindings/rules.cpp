// pyjm._cxx_rules: the restrictions, for Python. It has no SYCL in it, so it loads anywhere, and fast.
#include <pyjm/restrictions.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <string>

namespace py = pybind11;
using namespace py::literals;
using namespace pyjm::rules;

namespace {

// In the order of the enumerators.
constexpr std::array element_names{"bf16", "fp16", "tf32",  "fp32",
                                   "fp64", "int8", "uint8", "int32"};
constexpr std::array use_names{"a", "b", "accumulator"};
constexpr std::array layout_names{"row_major", "col_major", "packed"};

template <typename Enum, typename Names> Enum named(const Names &names, const std::string &name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw py::value_error("unknown name '" + name + "'");
  return static_cast<Enum>(found - names.begin());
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
  for (int index = 0; index < rule_count; ++index)
    if (set.has(static_cast<rule>(index))) names.emplace_back(name_of(static_cast<rule>(index)));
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
  call.type = named<element>(element_names, type);
  call.stride = saturate(stride);
  call.address = saturate(address);
  call.layout = named<tile_layout>(layout_names, layout);
  call.checked = checked;
  if (use) call.use = named<tile_use>(use_names, *use);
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
  const auto stored =
      to_storage(std::pair<unbounded, unbounded>({row}, {col}),
                 named<tile_layout>(layout_names, layout), named<element>(element_names, type));
  return py::make_tuple(stored.first.value, stored.second.value);
}

py::list list_combinations(const std::string &arch) {
  const auto sizes = [](dimension one) { return py::make_tuple(one.size, one.is_maximum); };
  const auto name = [](element type) { return element_names.at(static_cast<int>(type)); };
  py::list rows;
  for (const auto &[shape, types] : combinations(engine_of(arch)))
    rows.append(py::make_tuple(sizes(shape.m), sizes(shape.n), sizes(shape.k), name(types.a),
                               name(types.b), name(types.c), name(types.d)));
  return rows;
}

const char *family_of(engine unit) {
  if (is_amx(unit)) return "amx";
  if (is_nvidia(unit)) return "nvidia";
  return unit == engine::xmx16 ? "xmx16" : "xmx8";
}

py::list list_profiles() {
  py::list rows;
  for (const auto &[name, dpcpp_name, unit] : profiles) {
    py::list sizes;
    for (const int lanes : {8, 16, 32})
      if (allows_sub_group_size(unit, lanes)) sizes.append(lanes);
    rows.append(py::dict("name"_a = name, "dpcpp_name"_a = dpcpp_name, "family"_a = family_of(unit),
                         "has_block_io"_a = has_block_io(unit),
                         "sub_group_size"_a = default_sub_group_size(unit),
                         "sub_group_sizes"_a = py::tuple(sizes),
                         "preferred_stride_multiple"_a = preferred_stride_multiple(unit)));
  }
  return rows;
}

} // namespace

PYBIND11_MODULE(_cxx_rules, module) {
  py::dict rules;
  for (int index = 0; index < rule_count; ++index)
    rules[name_of(static_cast<rule>(index))] = is_error(static_cast<rule>(index));
  module.attr("RULE_IS_ERROR") = rules;

  py::dict elements;
  for (const char *name : element_names) {
    const auto type = named<element>(element_names, name);
    elements[name] = py::make_tuple(size_of(type), elements_per_word(type));
  }
  module.attr("ELEMENTS") = elements;
  module.attr("USES") = py::tuple(py::cast(use_names));
  module.attr("LAYOUTS") = py::tuple(py::cast(layout_names));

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
    return required_stride_multiple(engine_of(arch), named<element>(element_names, type));
  });
  module.def("required_base_alignment", [](const std::string &arch, const std::string &type) {
    return required_base_alignment(engine_of(arch), named<element>(element_names, type));
  });
  module.def("to_storage", storage_of);
  module.def("evaluate", evaluate_access, "arch"_a, "type"_a, "stride"_a, "address"_a, "layout"_a,
             "checked"_a, "use"_a, "shape"_a, "row_index"_a, "col_index"_a, "height"_a, "width"_a,
             "capacity"_a);
}
