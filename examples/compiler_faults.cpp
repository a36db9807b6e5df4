// One kernel for each fault in docs/compiler-faults.md, on DPC++'s own names. Each runs as one
// sub-group of 16, except the first three, which need --sub-group-size 32. `in` holds 1, 2, 3 and
// so on, and both pointers are aligned to 64 bytes.
//
//   pyjm isa examples/compiler_faults.cpp --asm --kernel clipping
//   pyjm simulate -- python tools/fault_reproducers.py
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/group_barrier.hpp>

using namespace sycl::ext::oneapi::experimental::matrix;
namespace intel = sycl::ext::intel::experimental::matrix;
using std::int8_t, sycl::half, sycl::sub_group;
using sycl::ext::oneapi::this_work_item::get_sub_group;

template <typename T> auto global(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::global_space, decorated::no>(pointer);
}

#if PYJM_SUB_GROUP_SIZE == 32
sycl::ext::oneapi::experimental::work_group_static<float[32]> two_rows;

// Should give a row of 16 times 7, and leave the 3 in the row below.
PYJM_KERNEL(1) single_row_overrun(const float *, float *out) {
  using namespace sycl::access;
  const sub_group group = get_sub_group();
  const auto lane = group.get_local_linear_id();
  const auto local =
      sycl::address_space_cast<address_space::local_space, decorated::no>(&two_rows[0]);
  joint_matrix<sub_group, float, use::accumulator, 1, 16> tile;
  joint_matrix_fill(group, tile, 7);
  local[lane] = 3;
  sycl::group_barrier(group);
  joint_matrix_store(group, tile, local, 16, layout::row_major);
  sycl::group_barrier(group);
  out[lane] = local[lane];
}

// Should give the first three rows of 16, twice.
PYJM_KERNEL(1) odd_rows_last_element(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::a, 3, 16, layout::row_major> a;
  joint_matrix<sub_group, half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, float, use::accumulator, 3, 16> c, d;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  joint_matrix_load(group, c, global(in), 16, layout::row_major);
  joint_matrix_mad(group, d, a, b, c);
  for (int i = 0, n = in[1]; i < n; ++i) joint_matrix_copy(group, c, d);
  joint_matrix_store(group, c, global(out), 16, layout::row_major);
  joint_matrix_store(group, d, global(out + 48), 16, layout::row_major);
}

// Should give the first 16 elements plus 16, twice.
PYJM_KERNEL(1) single_row_wide_move(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::a, 1, 16, layout::row_major> a;
  joint_matrix<sub_group, half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, float, use::accumulator, 1, 16> c, d;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  joint_matrix_load(group, c, global(in), 16, layout::row_major);
  joint_matrix_mad(group, d, a, b, c);
  for (int i = 0, n = in[1]; i < n; ++i) joint_matrix_copy(group, d, c);
  joint_matrix_store(group, c, global(out), 16, layout::row_major);
  joint_matrix_store(group, d, global(out + 16), 16, layout::row_major);
  // In a kernel that reads its work-item's ID, c and d get neighbouring registers.
  out[32 + sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_linear_id()] = 0;
}
#else

// Should give 16 times 7.
PYJM_KERNEL(1) checked_fill_address(const half *, half *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::accumulator, 1, 16> tile;
  intel::joint_matrix_fill_checked(group, tile, half(7), 1, 16, 0, 0);
  joint_matrix_store(group, tile, global(out), 32, layout::row_major);
}

// Should give two rows of 32 times 7.
PYJM_KERNEL(1) checked_fill_partial(const int8_t *, int8_t *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, int8_t, use::a, 2, 32, layout::row_major> tile;
  intel::joint_matrix_fill_checked(group, tile, 7, 2, 32, 0, 0);
  intel::joint_matrix_store(group, tile, global(out), 64);
}

// Should give 0 * 0 + 3 everywhere.
PYJM_KERNEL(1) fill_half_accumulator(const half *, half *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sub_group, half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, half, use::accumulator, 8, 16> c;
  joint_matrix_fill(group, a, 0);
  joint_matrix_fill(group, b, 0);
  joint_matrix_fill(group, c, 3);
  joint_matrix_mad(group, c, a, b, c);
  joint_matrix_store(group, c, global(out), 32, layout::row_major);
}

// Should give -2 everywhere.
PYJM_KERNEL(1) fill_half_as_integers(const half *, half *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::accumulator, 8, 16> tile;
  joint_matrix_fill(group, tile, 2);
  joint_matrix_apply(group, tile, [](half &x) { x = -x; });
  joint_matrix_store(group, tile, global(out), 32, layout::row_major);
}

// Should give 1 everywhere.
PYJM_KERNEL(1) large_accumulator_merge(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, float, use::accumulator, 32, 64> tile;
  joint_matrix_fill(group, tile, 2);
  if (in[0] > 0) joint_matrix_fill(group, tile, 1);
  joint_matrix_store(group, tile, global(out), 64, layout::row_major);
}

// Should give the first 16 elements plus 32, and below them the same plus 64.
PYJM_KERNEL(1) loop_exit_copy(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::a, 1, 16, layout::row_major> a;
  joint_matrix<sub_group, half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, float, use::accumulator, 1, 16> c, d;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  joint_matrix_load(group, c, global(in), 16, layout::row_major);
  joint_matrix_copy(group, c, d);
  for (int i = 0, n = in[1]; i < n; ++i) {
    joint_matrix_mad(group, c, a, b, c);
    joint_matrix_mad(group, d, a, b, d);
    joint_matrix_mad(group, d, a, b, d);
  }
  joint_matrix_store(group, c, global(out), 16, layout::row_major);
  joint_matrix_store(group, d, global(out + 16), 16, layout::row_major);
}

// Should copy 64 elements.
PYJM_KERNEL(1) checked_store_one_lane(const half *in, half *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, half, use::accumulator, 1, 64> tile;
  joint_matrix_load(group, tile, global(in), 64, layout::row_major);
  intel::joint_matrix_store_checked(group, tile, global(out), 64, layout::row_major, 1, 64, 0, 0);
}

// Should copy the tile at row 2 of a matrix with stride 20.
PYJM_KERNEL(1) clipping(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, float, use::accumulator, 8, 16> tile;
  joint_matrix_load(group, tile, global(in + 2 * 20), 20, layout::row_major);
  joint_matrix_store(group, tile, global(out), 16, layout::row_major);
}

// Should copy 64 elements, from the fifth on.
PYJM_KERNEL(1) single_row_clipping(const float *in, float *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, float, use::accumulator, 1, 64> tile;
  joint_matrix_load(group, tile, global(in + 4), 128, layout::row_major);
  joint_matrix_store(group, tile, global(out), 64, layout::row_major);
}

#ifndef PYJM_WORKAROUNDS // with pyjm's headers in the place of DPC++'s, this one does not compile
// Should convert 32 elements, and keep their order.
PYJM_KERNEL(1) pairing_by_slot(const int8_t *in, half *out) {
  const sub_group group = get_sub_group();
  joint_matrix<sub_group, int8_t, use::a, 1, 32, layout::row_major> narrow;
  joint_matrix<sub_group, half, use::a, 1, 32, layout::row_major> wide;
  joint_matrix_load(group, narrow, global(in), 64);
  joint_matrix_copy(group, narrow, wide);
  intel::joint_matrix_store(group, wide, global(out), 32);
}
#endif
#endif
