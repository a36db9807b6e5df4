// Under `pyjm run`, a kernel that uses a tile or a mad that the profile lacks is refused when it is
// submitted, as on hardware. Such a call also calls a marker, which does two things. Its attributes
// tell the SYCL runtime what the kernel requires, and the runtime throws kernel_not_supported. Its
// arguments stay in the program's SPIR-V, where pyjm/_sanitizer/refusals.py finds the line.
#pragma once

#include <pyjm/checks/site.hpp>
#include <pyjm/rules/combinations.hpp>
#include <pyjm/tile/joint_matrix.hpp>

#if PYJM_CHECKS && defined(PYJM_DETAIL_REFUSE_KERNELS) && defined(__SYCL_DEVICE_ONLY__)

namespace pyjm::detail::checks {

// The runtime's names, in the order of rules::element.
inline constexpr const char *runtime_type_names[] = {
    "matrix_type::bf16", "matrix_type::fp16",  "matrix_type::tf32",  "matrix_type::fp32",
    "matrix_type::fp64", "matrix_type::sint8", "matrix_type::uint8", "matrix_type::sint32"};
inline constexpr const char *runtime_use_names[] = {"use::a", "use::b", "use::accumulator"};

template <typename T> inline constexpr auto type_code = static_cast<std::size_t>(element_of<T>());

// The optimiser must neither drop a marker's call nor join two of them.
#define PYJM_DETAIL_MARKER __attribute__((noinline, nomerge))

PYJM_INLINE void keep(const char *file, int line) {
  [[maybe_unused]] const char *volatile kept_file = file;
  [[maybe_unused]] volatile int kept_line = line;
}

template <std::size_t Operation, std::size_t Type, std::size_t Use, std::size_t Rows,
          std::size_t Cols>
[[__sycl_detail__::add_ir_attributes_function("sycl-joint-matrix-type", "sycl-joint-matrix-use",
                                              "sycl-joint-matrix-rows", "sycl-joint-matrix-cols",
                                              runtime_type_names[Type], runtime_use_names[Use],
                                              Rows, Cols)]] PYJM_DETAIL_MARKER void
missing_tile_marker(const char *file, int line) {
  keep(file, line);
}

template <std::size_t A, std::size_t B, std::size_t C, std::size_t D, std::size_t M, std::size_t N,
          std::size_t K>
[[__sycl_detail__::add_ir_attributes_function(
    "sycl-joint-matrix-mad-type-A", "sycl-joint-matrix-mad-type-B", "sycl-joint-matrix-mad-type-C",
    "sycl-joint-matrix-mad-type-D", "sycl-joint-matrix-mad-size-M", "sycl-joint-matrix-mad-size-K",
    "sycl-joint-matrix-mad-size-N", runtime_type_names[A], runtime_type_names[B],
    runtime_type_names[C], runtime_type_names[D], M, K, N)]] PYJM_DETAIL_MARKER void
missing_mad_marker(const char *file, int line) {
  keep(file, line);
}

#undef PYJM_DETAIL_MARKER

template <operation Operation, typename Group, typename T, use Use, std::size_t Rows,
          std::size_t Cols, layout Layout>
PYJM_INLINE void require_tile([[maybe_unused]] call_site site,
                              const joint_matrix<Group, T, Use, Rows, Cols, Layout> & /*tile*/) {
  if constexpr (!rules::has_tile(config::engine, static_cast<rules::tile_use>(Use), element_of<T>(),
                                 {Rows, Cols}))
    missing_tile_marker<static_cast<std::size_t>(Operation), type_code<T>,
                        static_cast<std::size_t>(Use), Rows, Cols>(site.file, site.line);
}

template <operation Operation, typename... Tiles>
PYJM_INLINE void require_tiles(call_site site, const Tiles &...tiles) {
  (require_tile<Operation>(site, tiles), ...);
}

template <typename Ta, typename Tb, typename Tc, typename Td, std::size_t M, std::size_t N,
          std::size_t K>
PYJM_INLINE void require_mad([[maybe_unused]] call_site site) {
  constexpr rules::mad_types types{element_of<Ta>(), element_of<Tb>(), element_of<Tc>(),
                                   element_of<Td>()};
  if constexpr (!rules::has_mad(config::engine, types, M, N, K))
    missing_mad_marker<type_code<Ta>, type_code<Tb>, type_code<Tc>, type_code<Td>, M, N, K>(
        site.file, site.line);
}

} // namespace pyjm::detail::checks

#define PYJM_DETAIL_REQUIRE(...) checks::__VA_ARGS__
#else
#define PYJM_DETAIL_REQUIRE(...) static_cast<void>(0)
#endif
