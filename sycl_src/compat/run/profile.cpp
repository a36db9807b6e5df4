// Linked into a program by `pyjm run`: the device answers queries as the profile's hardware would.
//
// The dynamic linker prefers a program's definitions to a library's, so these replace the SYCL
// runtime's without a change to the program's source.
#include <pyjm/config.hpp>
#include <pyjm/rules/combinations.hpp>

#include <sycl/device.hpp>

#include <dlfcn.h>

namespace {

namespace rules = pyjm::rules;
namespace syclex = sycl::ext::oneapi::experimental;
using pyjm::config::engine;
using syclex::matrix::matrix_type;

matrix_type matrix_type_of(rules::element type) {
  switch (type) {
  case rules::element::bf16: return matrix_type::bf16;
  case rules::element::fp16: return matrix_type::fp16;
  case rules::element::tf32: return matrix_type::tf32;
  case rules::element::fp32: return matrix_type::fp32;
  case rules::element::fp64: return matrix_type::fp64;
  case rules::element::int8: return matrix_type::sint8;
  case rules::element::uint8: return matrix_type::uint8;
  default: return matrix_type::sint32;
  }
}

// A record has a maximum and an exact size for each dimension, and the unused one is 0.
std::size_t largest(rules::dimension one) {
  return one.is_maximum ? one.size : 0;
}

std::size_t exact(rules::dimension one) {
  return one.is_maximum ? 0 : one.size;
}

// A compiler may be older than the architecture.
constexpr syclex::architecture architecture_named(std::string_view name) {
  // NOLINTBEGIN(bugprone-reserved-identifier): the list expects these names
#define __SYCL_ARCHITECTURE(NAME, VALUE)                                                           \
  if (name == #NAME) return syclex::architecture::NAME;
#define __SYCL_ARCHITECTURE_ALIAS(NAME, VALUE)
#define __SYCL_ARCHITECTURE_CONDITIONAL(NAME, VALUE, GUARD)
  // NOLINTEND(bugprone-reserved-identifier)
#include <sycl/ext/oneapi/experimental/device_architecture.def>
  return syclex::architecture::unknown;
}

constexpr syclex::architecture profile_architecture() {
  constexpr std::string_view arch = PYJM_DETAIL_TEXT(PYJM_ARCH);
  for (const rules::profile &entry : rules::profiles)
    if (entry.name == arch) return architecture_named(entry.dpcpp_name);
  return architecture_named(arch);
}

} // namespace

namespace sycl {
inline namespace _V1 {

template <>
std::vector<syclex::matrix::combination>
device::get_info_impl<syclex::info::device::matrix_combinations>() const {
  std::vector<syclex::matrix::combination> records;
  for (const auto &[shape, types] : rules::combinations(engine))
    records.push_back({largest(shape.m), largest(shape.n), largest(shape.k), exact(shape.m),
                       exact(shape.n), exact(shape.k), matrix_type_of(types.a),
                       matrix_type_of(types.b), matrix_type_of(types.c), matrix_type_of(types.d)});
  return records;
}

template <> syclex::architecture device::get_info_impl<syclex::info::device::architecture>() const {
  return profile_architecture();
}

template <> std::vector<std::size_t> device::get_info_impl<info::device::sub_group_sizes>() const {
  std::vector<std::size_t> sizes;
  for (int lanes = 1; lanes <= rules::detail::traits_of(engine).sub_group_sizes; lanes *= 2)
    if (rules::allows_sub_group_size(engine, lanes)) sizes.push_back(lanes);
  return sizes;
}

bool device::ext_oneapi_architecture_is(syclex::architecture arch) {
  return arch == profile_architecture();
}

bool device::has(aspect wanted) const {
  if (wanted == aspect::ext_intel_matrix) return !rules::is_nvidia(engine);
  // The bounds check knows USM allocations and buffers, and no other memory.
  if (wanted == aspect::usm_system_allocations) return false;
  static const auto original = reinterpret_cast<bool (*)(const device *, aspect)>(
      dlsym(RTLD_NEXT, "_ZNK4sycl3_V16device3hasENS0_6aspectE"));
  return original(this, wanted);
}

// The CPU device is the only one in sight, and it stands in for the GPU.
int gpu_selector_v(const device & /*candidate*/) {
  return 1;
}

} // namespace _V1
} // namespace sycl
