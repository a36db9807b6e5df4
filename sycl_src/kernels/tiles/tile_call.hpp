// One tile of the Python API inside a kernel, and the ways to load and store it.
#pragma once

#include <entry.hpp>
#include <pyjm/matrix.hpp>

#include <sycl/ext/oneapi/work_group_static.hpp>

namespace pyjm::kernels {

enum class form : std::uint8_t { offset, checked, fallback };

// A tile's values between two kernels: in its layout, with a stride that suits every architecture.
template <typename T> struct tile_buffer {
  T *values;
  std::size_t stride;
};

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout> class tile_call {
  static constexpr bool is_accumulator = Use == use::accumulator;

public:
  using value = storage_t<T>;
  using buffer = tile_buffer<value>;
  using scratch = fallback_scratch<T, Rows, Cols, Layout>;

  joint_matrix<sycl::sub_group, T, Use, Rows, Cols, is_accumulator ? layout::dynamic : Layout> tile;

  PYJM_INLINE void read_buffer(buffer from) {
    load<form::offset>({from.values, static_cast<index>(from.stride), 1}, {});
  }
  PYJM_INLINE void write_buffer(buffer to) const {
    store<form::offset>({to.values, static_cast<index>(to.stride), 1}, {});
  }

  template <form Form> PYJM_INLINE void load(matrix_view<value> from, window at) {
    const auto base = global_pointer(from.base);
    if constexpr (Form == form::fallback) {
      joint_matrix_load_fallback(group_, tile, {from.base, from.row_stride, from.col_stride}, at,
                                 local_scratch());
    } else {
      with_layout([&](auto... given) PYJM_INLINE_LAMBDA {
        if constexpr (Form == form::checked)
          joint_matrix_load_checked(group_, tile, base, from.row_stride, given..., at.height,
                                    at.width, at.row_index, at.col_index);
        else
          joint_matrix_load(group_, tile, base, at.row_index, at.col_index, from.row_stride,
                            given...);
      });
    }
  }

  template <form Form> PYJM_INLINE void store(matrix_view<value> to, window at) const {
    const auto base = global_pointer(to.base);
    if constexpr (Form == form::fallback) {
      joint_matrix_store_fallback(group_, tile, to, at, local_scratch());
    } else {
      with_layout([&](auto... given) PYJM_INLINE_LAMBDA {
        if constexpr (Form == form::checked)
          joint_matrix_store_checked(group_, tile, base, to.row_stride, given..., at.height,
                                     at.width, at.row_index, at.col_index);
        else
          joint_matrix_store(group_, tile, base, at.row_index, at.col_index, to.row_stride,
                             given...);
      });
    }
  }

private:
  // Only an accumulator takes its layout as an argument.
  template <typename Call> static PYJM_INLINE void with_layout(Call &&call) {
    if constexpr (is_accumulator) call(Layout);
    else call();
  }

  static PYJM_INLINE scratch &local_scratch() {
    static sycl::ext::oneapi::experimental::work_group_static<scratch> memory;
    return memory;
  }

  sycl::sub_group group_ = this_sub_group();
};

} // namespace pyjm::kernels
