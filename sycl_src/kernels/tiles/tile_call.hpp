// The tile functions of the Python API. Between calls a tile rests in a small buffer of its own,
// in the tile's layout and with a stride that suits every architecture.
#pragma once

#include <entry.hpp>
#include <pyjm/matrix.hpp>

#include <sycl/ext/oneapi/work_group_static.hpp>

namespace pyjm::kernels {

enum class form : std::uint8_t { offset, checked, fallback };

template <typename T> struct resting_tile {
  T *values;
  std::size_t stride;
};

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout> class tile_call {
  static constexpr bool is_accumulator = Use == use::accumulator;

public:
  using value = storage_t<T>;
  using resting = resting_tile<value>;
  using scratch = fallback_scratch<T, Rows, Cols, Layout>;

  joint_matrix<sycl::sub_group, T, Use, Rows, Cols, is_accumulator ? layout::dynamic : Layout> tile;

  PYJM_INLINE void wake(resting from) {
    load<form::offset>({from.values, static_cast<index>(from.stride), 1}, {});
  }
  PYJM_INLINE void rest(resting to) const {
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

template <typename Call> using memory_of = matrix_view<typename Call::value>;

template <typename Call, form Form>
PYJM_INLINE void load_tile(typename Call::resting result, memory_of<Call> from, window at) {
  Call call;
  call.template load<Form>(from, at);
  call.rest(result);
}

template <typename Call, form Form>
PYJM_INLINE void store_tile(typename Call::resting source, memory_of<Call> to, window at) {
  Call call;
  call.wake(source);
  call.template store<Form>(to, at);
}

// The value comes in the result's first element.
template <typename Call, form Form>
PYJM_INLINE void fill_tile(typename Call::resting result, window at) {
  Call call;
  const auto group = this_sub_group();
  const auto value = result.values[0];
  sycl::group_barrier(group);
  if constexpr (Form == form::checked)
    joint_matrix_fill_checked(group, call.tile, value, at.height, at.width, at.row_index,
                              at.col_index);
  else joint_matrix_fill(group, call.tile, value);
  call.rest(result);
}

template <typename To, typename From>
PYJM_INLINE void copy_tile(typename To::resting result, typename From::resting source) {
  From from;
  To to;
  from.wake(source);
  joint_matrix_copy(this_sub_group(), from.tile, to.tile);
  to.rest(result);
}

template <typename D, typename A, typename B, typename C>
PYJM_INLINE void multiply_tiles(typename D::resting result, typename A::resting a_values,
                                typename B::resting b_values, typename C::resting c_values) {
  A a;
  B b;
  C c;
  D d;
  a.wake(a_values);
  b.wake(b_values);
  c.wake(c_values);
  joint_matrix_mad(this_sub_group(), d.tile, a.tile, b.tile, c.tile);
  d.rest(result);
}

} // namespace pyjm::kernels
