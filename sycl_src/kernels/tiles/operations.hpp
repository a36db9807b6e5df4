// The body of the kernel behind each tile function of the Python API. Each `Call` is a tile_call.
#pragma once

#include <tiles/tile_call.hpp>

namespace pyjm::kernels {

template <typename Call> using memory_of = matrix_view<typename Call::value>;

template <typename Call, form Form>
PYJM_INLINE void load_tile(typename Call::buffer result, memory_of<Call> from, window at) {
  Call call;
  call.template load<Form>(from, at);
  call.write_buffer(result);
}

template <typename Call, form Form>
PYJM_INLINE void store_tile(typename Call::buffer source, memory_of<Call> to, window at) {
  Call call;
  call.read_buffer(source);
  call.template store<Form>(to, at);
}

// The value comes in the result's first element.
template <typename Call, form Form>
PYJM_INLINE void fill_tile(typename Call::buffer result, window at) {
  Call call;
  const auto group = this_sub_group();
  const auto value = result.values[0];
  sycl::group_barrier(group);
  if constexpr (Form == form::checked)
    joint_matrix_fill_checked(group, call.tile, value, at.height, at.width, at.row_index,
                              at.col_index);
  else joint_matrix_fill(group, call.tile, value);
  call.write_buffer(result);
}

template <typename To, typename From>
PYJM_INLINE void copy_tile(typename To::buffer result, typename From::buffer source) {
  From from;
  To to;
  from.read_buffer(source);
  joint_matrix_copy(this_sub_group(), from.tile, to.tile);
  to.write_buffer(result);
}

template <typename D, typename A, typename B, typename C>
PYJM_INLINE void multiply_tiles(typename D::buffer result, typename A::buffer a_values,
                                typename B::buffer b_values, typename C::buffer c_values) {
  A a;
  B b;
  C c;
  D d;
  a.read_buffer(a_values);
  b.read_buffer(b_values);
  c.read_buffer(c_values);
  joint_matrix_mad(this_sub_group(), d.tile, a.tile, b.tile, c.tile);
  d.write_buffer(result);
}

} // namespace pyjm::kernels
