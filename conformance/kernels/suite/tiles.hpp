// How the suite's kernels get a tile's contents in and out around the call under test.
#pragma once

#include <entry.hpp>
#include <pyjm/matrix.hpp>

namespace suite {

using namespace pyjm;

// A case's run-time arguments, in elements. Many cases share a kernel and differ only in these.
struct arguments {
  std::uint64_t start; // of the pointer argument, in its buffer
  std::uint64_t size;  // of the buffer
  std::uint64_t stride;
  std::uint64_t row_index;
  std::uint64_t col_index;
  std::uint64_t height;
  std::uint64_t width;
};

// Every access but the one under test is the simplest there is: the regular form, in global memory,
// at an aligned address and with this pitch, which holds the widest tile and meets every limit.
inline constexpr std::size_t aligned_pitch_bytes = 256;

// A joint_matrix type, and the layout in memory that it is loaded from and stored to.
template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout> struct tile_type {
  using element = T;
  using value = storage_t<T>;
  static constexpr bool is_accumulator = Use == use::accumulator;
  using tile =
      joint_matrix<sycl::sub_group, T, Use, Rows, Cols, is_accumulator ? layout::dynamic : Layout>;

  static constexpr use role = Use;
  static constexpr std::size_t rows = Rows;
  static constexpr std::size_t cols = Cols;
  static constexpr layout memory_layout = Layout;
  static constexpr std::size_t aligned_stride = aligned_pitch_bytes / sizeof(value);

  // `where` is the stride, after the indices in the offset form.
  template <typename Pointer, typename... Where>
  static PYJM_INLINE void load(sycl::sub_group group, tile &dest, Pointer source, Where... where) {
    if constexpr (is_accumulator) pyjm::joint_matrix_load(group, dest, source, where..., Layout);
    else pyjm::joint_matrix_load(group, dest, source, where...);
  }

  template <typename Pointer, typename... Where>
  static PYJM_INLINE void store(sycl::sub_group group, const tile &source, Pointer dest,
                                Where... where) {
    if constexpr (is_accumulator) pyjm::joint_matrix_store(group, source, dest, where..., Layout);
    else pyjm::joint_matrix_store(group, source, dest, where...);
  }

  // `area` holds aligned tiles one below another, each in `Rows` or `Cols` rows of memory.
  static PYJM_INLINE value *aligned_tile(void *area, std::size_t index) {
    return static_cast<value *>(area) +
           index * (Layout == layout::col_major ? Cols : Rows) * aligned_stride;
  }
  static PYJM_INLINE void load_aligned(sycl::sub_group group, tile &dest, void *area,
                                       std::size_t index = 0) {
    load(group, dest, global_pointer(aligned_tile(area, index)), aligned_stride);
  }
  static PYJM_INLINE void store_aligned(sycl::sub_group group, const tile &source, void *area,
                                        std::size_t index = 0) {
    store(group, source, global_pointer(aligned_tile(area, index)), aligned_stride);
  }
};

// A readback brings a tile's contents to the host. This one stores an accumulator as it is.
template <typename Result> struct read_by_store {
  static PYJM_INLINE void read(sycl::sub_group group, const typename Result::tile &tile,
                               void * /*identity*/, void *results) {
    Result::store_aligned(group, tile, results);
  }
};

// This one multiplies A or B by slices of an identity matrix, or adds C to a product of zeros. It
// needs no store of the tile's own kind, which hardware often lacks, and which could undo a fault
// in the load.
template <use Role, typename A, typename B, typename D> struct read_by_mad {
  template <typename Tile>
  static PYJM_INLINE void read(sycl::sub_group group, const Tile &tile, void *identity,
                               void *results) {
    constexpr std::size_t passes = Role == use::a   ? kernels::divide_up(A::cols, D::cols)
                                   : Role == use::b ? kernels::divide_up(B::rows, D::rows)
                                                    : 1;
#pragma nounroll
    for (std::size_t pass = 0; pass < passes; ++pass) {
      typename D::tile d;
      if constexpr (Role == use::accumulator) {
        typename A::tile a;
        typename B::tile b;
        pyjm::joint_matrix_fill(group, a, 0);
        pyjm::joint_matrix_fill(group, b, 0);
        pyjm::joint_matrix_mad(group, d, a, b, tile);
      } else {
        typename std::conditional_t<Role == use::a, B, A>::tile slice;
        std::conditional_t<Role == use::a, B, A>::load_aligned(group, slice, identity, pass);
        pyjm::joint_matrix_fill(group, d, 0);
        if constexpr (Role == use::a) pyjm::joint_matrix_mad(group, d, tile, slice, d);
        else pyjm::joint_matrix_mad(group, d, slice, tile, d);
      }
      D::store_aligned(group, d, results, pass);
    }
  }
};

} // namespace suite
