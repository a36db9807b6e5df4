// Linked into a program by `pyjm run`: the device answers queries as the profile's hardware would.
// These are the answers that the SYCL runtime works out itself. gpu.cpp has those from the driver.
#ifndef __SYCL_DEVICE_ONLY__

#include "interpose.hpp"

#include <pyjm/config.hpp>
#include <pyjm/rules/combinations.hpp>

#include <sycl/device.hpp>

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

namespace pyjm::run {

// The runtime asks this member of a private class when it decides whether to refuse a kernel.
// NOLINTNEXTLINE(misc-use-internal-linkage): the runtime's library links to it
std::vector<syclex::matrix::combination> combinations() __asm__(
    "_ZNK4sycl3_V16detail11device_impl8get_infoINS0_3ext6oneapi12experimental4info6device"
    "19matrix_combinationsEEENT_11return_typeEv");

std::vector<syclex::matrix::combination> combinations() {
  std::vector<syclex::matrix::combination> records;
  for (const auto &[shape, types] : rules::combinations(engine))
    records.push_back({largest(shape.m), largest(shape.n), largest(shape.k), exact(shape.m),
                       exact(shape.n), exact(shape.k), matrix_type_of(types.a),
                       matrix_type_of(types.b), matrix_type_of(types.c), matrix_type_of(types.d)});
  return records;
}

} // namespace pyjm::run

namespace sycl {
inline namespace _V1 {

template <>
std::vector<syclex::matrix::combination>
device::get_info_impl<syclex::info::device::matrix_combinations>() const {
  return pyjm::run::combinations();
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

bool device::ext_oneapi_architecture_is(syclex::arch_category category) {
  if (rules::is_amx(engine)) return false; // every category is one of GPUs
  using syclex::arch_category;
  return category ==
         (rules::is_nvidia(engine) ? arch_category::nvidia_gpu : arch_category::intel_gpu);
}

bool device::has(aspect wanted) const {
  if (wanted == aspect::ext_intel_matrix) return !rules::is_nvidia(engine);
  // The bounds check knows USM allocations and buffers, and no other memory.
  if (wanted == aspect::usm_system_allocations) return false;
  static auto *const original =
      pyjm::run::next<bool(const device *, aspect)>("_ZNK4sycl3_V16device3hasENS0_6aspectE");
  return original(this, wanted);
}

// There is only one device, and it serves a program that insists on either kind.
int gpu_selector_v(const device & /*candidate*/) {
  return 1;
}

int cpu_selector_v(const device & /*candidate*/) {
  return 1;
}

} // namespace _V1
} // namespace sycl

#endif
