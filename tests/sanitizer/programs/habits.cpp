// The habits of real joint_matrix programs, written against DPC++'s API alone. Each prints its
// result for the tests to compare with NumPy.
#include <sycl/ext/oneapi/matrix/matrix.hpp> // directly, and before anything else

#include "harness.hpp"

#include <sycl/ext/intel/experimental/grf_size_properties.hpp>

constexpr std::size_t M = 32, N = 64, K = 64;

void queries(const sycl::device &device) {
  const auto records = device.get_info<syclex::info::device::matrix_combinations>();
  std::printf("combinations");
  for (const combination &one : records)
    std::printf(" %zu %zu %zu %zu %zu %zu %d %d %d %d", one.max_msize, one.max_nsize, one.max_ksize,
                one.msize, one.nsize, one.ksize, static_cast<int>(one.atype),
                static_cast<int>(one.btype), static_cast<int>(one.ctype),
                static_cast<int>(one.dtype));
  const bool is_pvc =
      device.get_info<syclex::info::device::architecture>() == syclex::architecture::intel_gpu_pvc;
  std::printf("\nis_pvc %d\n", is_pvc);
  const auto sizes = device.get_info<sycl::info::device::sub_group_sizes>();
  print("sub_group_sizes", sizes.data(), sizes.size());
}

// The ways to look for a GPU, and the limits that programs size their launches by.
void gpu_queries(sycl::device device) {
  using sycl::info::device_type;
  const std::size_t found[] = {sycl::device::get_devices(device_type::gpu).size(),
                               device.get_platform().get_devices(device_type::gpu).size(),
                               device.is_gpu(),
                               device.has(sycl::aspect::gpu),
                               device.get_info<sycl::info::device::device_type>() ==
                                   device_type::gpu,
                               device.ext_oneapi_architecture_is(syclex::arch_category::intel_gpu),
                               sycl::aspect_selector(sycl::aspect::gpu)(device) >= 0};
  print("is_a_gpu", found, std::size(found));
  const std::size_t others[] = {
      sycl::device::get_devices(device_type::cpu).size(), device.is_cpu(),
      device.ext_oneapi_architecture_is(syclex::arch_category::nvidia_gpu)};
  print("is_another_kind", others, std::size(others));
  const std::size_t limits[] = {device.get_info<sycl::info::device::max_work_group_size>(),
                                device.get_info<sycl::info::device::max_work_item_sizes<3>>()[0],
                                device.get_info<sycl::info::device::local_mem_size>()};
  print("limits", limits, std::size(limits));
}

// Buffers and accessors, a 2-D range with several sub-groups, and a size asked of the kernel.
class buffer_kernel;
void buffers(sycl::queue &queue) {
  auto a = operand<bfloat16>(M, K, 0);
  auto b = packed(operand<bfloat16>(K, N, 1), N);
  auto c = operand<float>(M, N, 2);
  const auto id = sycl::get_kernel_id<buffer_kernel>();
  const std::size_t lanes =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id})
          .get_kernel(id)
          .get_info<sycl::info::kernel_device_specific::max_sub_group_size>(queue.get_device());
  print("asked_size", &lanes, 1);
  {
    sycl::buffer<bfloat16, 2> buffer_a(a.data(), {M, K}), buffer_b(b.data(), {K / 2, N * 2});
    sycl::buffer<float, 2> buffer_c(c.data(), {M, N});
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor in_a(buffer_a, handler, sycl::read_only);
      const sycl::accessor in_b(buffer_b, handler, sycl::read_only);
      const sycl::accessor out(buffer_c, handler);
      const sycl::nd_range<2> range({M / 8, N / 16 * lanes}, {2, 2 * lanes});
      handler.parallel_for<buffer_kernel>(range, [=](sycl::nd_item<2> item) {
        const sub_group group = item.get_sub_group();
        const std::size_t row = item.get_global_id(0) * 8;
        const std::size_t col = item.get_global_id(1) / lanes * 16;
        joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> tile_a;
        joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::ext_intel_packed> tile_b;
        joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
        const auto place = out.get_multi_ptr<decorated::yes>() + row * N + col;
        joint_matrix_load(group, sum, place, N, layout::row_major);
        for (std::size_t k = 0; k < K; k += 16) {
          joint_matrix_load(group, tile_a, in_a.get_multi_ptr<decorated::no>() + row * K + k, K);
          joint_matrix_load(group, tile_b, in_b.get_multi_ptr<decorated::no>() + k * N + col * 2,
                            N * 2);
          joint_matrix_mad(group, sum, tile_a, tile_b, sum);
        }
        joint_matrix_store(group, sum, place, N, layout::row_major);
      });
    });
  }
  print("buffers", c.data(), c.size());
}

template <typename Sums, typename A, typename B>
void multiply_all(sub_group group, Sums (&sums)[2][2], const A (&a)[2], const B (&b)[2]) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j) joint_matrix_mad(group, sums[i][j], a[i], b[j], sums[i][j]);
}

// matrix_params, a forced size, const and decorated USM pointers, prefetch, arrays of tiles.
template <typename T, typename Sum, int Lanes>
void blocked(sycl::queue &queue, const char *name, const T *a, const T *b) {
  using params = matrix_params<syclex::architecture::intel_gpu_pvc, T, T, Sum>;
  Sum *c = sycl::malloc_device<Sum>(M * N, queue);
  const sycl::nd_range<2> range({M / params::M / 2, N / params::N / 2 * Lanes}, {1, Lanes});
  queue
      .parallel_for(
          range,
          [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(Lanes)]] {
            const sub_group group = item.get_sub_group();
            const std::size_t row = item.get_group(0) * 2 * params::M;
            const std::size_t col = item.get_group(1) * 2 * params::N;
            typename params::template joint_matrix_a<sub_group, layout::row_major> tiles_a[2];
            typename params::template joint_matrix_b<sub_group, layout::row_major> tiles_b[2];
            typename params::template joint_matrix_c<sub_group> sums[2][2];
            for (auto &line : sums)
              for (auto &sum : line) joint_matrix_fill(group, sum, 0);
            for (std::size_t k = 0; k < K; k += params::K) {
              joint_matrix_prefetch<8, 16>(group, a + row * K + k + params::K, K, layout::row_major,
                                           syclex::properties{syclex::prefetch_hint_L2});
              for (int i = 0; i < 2; ++i) {
                joint_matrix_load(group, tiles_a[i],
                                  global<decorated::yes>(a) + (row + i * params::M) * K + k, K);
                joint_matrix_load(group, tiles_b[i], global(b) + k * N + col + i * params::N, N);
              }
              multiply_all(group, sums, tiles_a, tiles_b);
            }
            for (int i = 0; i < 4; ++i)
              joint_matrix_store(group, sums[i / 2][i % 2],
                                 global(c) + (row + i / 2 * params::M) * N + col +
                                     i % 2 * params::N,
                                 N, layout::row_major);
          })
      .wait();
  std::vector<Sum> result(M * N);
  queue.copy(c, result.data(), result.size()).wait();
  sycl::free(c, queue);
  print(name, result.data(), result.size());
}

// matrix_params accepts bf16 only as unsigned short.
unsigned short *bf16_bits(sycl::queue &queue, const std::vector<bfloat16> &values) {
  return reinterpret_cast<unsigned short *>(shared(queue, values));
}

// A through local memory, B and C through annotated_ptr, and the size as a kernel property.
struct staged_kernel {
  const half *a, *b;
  float *c;
  sycl::local_accessor<half> stage;

  void operator()(sycl::nd_item<1> item) const {
    const sub_group group = item.get_sub_group();
    for (std::size_t i = item.get_local_id(0); i < 8 * 16; i += 32)
      stage[i] = a[i / 16 * K + i % 16];
    sycl::group_barrier(item.get_group());
    joint_matrix<sub_group, half, use::a, 8, 16, layout::row_major> tile_a;
    joint_matrix<sub_group, half, use::b, 16, 16, layout::col_major> tile_b;
    joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
    joint_matrix_fill(group, sum, 1.0);
    joint_matrix_load(group, tile_a, stage.get_multi_ptr<decorated::no>(), 16);
    joint_matrix_load(group, tile_b, syclex::annotated_ptr<const half>(b), N);
    joint_matrix_mad(group, sum, tile_a, tile_b, sum);
    joint_matrix_store(group, sum, syclex::annotated_ptr<float>(c), 16, layout::row_major);
    c[8 * 16] = group.get_max_local_range()[0];
  }

  auto get(syclex::properties_tag /*tag*/) const {
    return syclex::properties{syclex::sub_group_size<32>,
                              sycl::ext::intel::experimental::grf_size<256>};
  }
};

void staged(sycl::queue &queue) {
  const half *a = shared(queue, operand<half>(M, K, 0));
  const half *b = shared(queue, operand<half>(K, N, 1));
  auto *c = sycl::malloc_host<float>(8 * 16 + 1, queue);
  queue
      .submit([&](sycl::handler &handler) {
        handler.parallel_for(sycl::nd_range<1>(32, 32),
                             staged_kernel{a, b, c, sycl::local_accessor<half>(8 * 16, handler)});
      })
      .wait();
  print("staged", c, 8 * 16);
  print("property_size", c + 8 * 16, 1);
}

// On PVC, lane l holds column l, and apply visits its rows in order. Row sums rely on that. Then
// Intel's extension: checked forms, coordinates, and a store of A.
void ownership(sycl::queue &queue) {
  const float *c = shared(queue, operand<float>(M, N, 2));
  float *row_sums = shared(queue, std::vector<float>(8));
  bfloat16 *narrow = shared(queue, std::vector<bfloat16>(8 * 32, bfloat16(0.0F)));
  queue
      .parallel_for(
          sycl::nd_range<1>(16, 16),
          [=](sycl::nd_item<1> item) {
            const sub_group group = item.get_sub_group();
            joint_matrix<sub_group, float, use::accumulator, 8, 16> tile, edge;
            joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> as_operand;
            joint_matrix_load(group, tile, global(c), N, layout::row_major);
            int row = 0;
            joint_matrix_apply(group, tile, [&](float &x) {
              row_sums[row++] = sycl::reduce_over_group(group, x, sycl::plus<>());
            });
            intel_matrix::joint_matrix_load_checked(group, edge, global(c), N, layout::row_major, M,
                                                    N, M - 4, N - 8);
            intel_matrix::joint_matrix_apply(
                group, edge, [](float &x, std::size_t i, std::size_t j) { x += 2 * i + j; });
            joint_matrix_apply(group, tile, edge, [](float &x, float &y) { y += bfloat16(x); });
            joint_matrix_copy(group, edge, as_operand);
            intel_matrix::joint_matrix_store(group, as_operand, global(narrow), 32);
          })
      .wait();
  print("row_sums", row_sums, 8);
  print("extension", narrow, 8 * 32);
}

// Block reads and writes of 16 elements a lane, which a GPU has and the CPU's driver lacks.
void block_io(sycl::queue &queue) {
  const half *source = shared(queue, operand<half>(16, 16, 0));
  half *dest = shared(queue, std::vector<half>(16 * 16));
  const auto scale_rows = [=](sycl::nd_item<1> item) {
    const sub_group group = item.get_sub_group();
    const syclex::properties as_block{syclex::data_placement_striped, syclex::full_group,
                                      syclex::alignment<16>};
    half column[16];
    const sycl::span<half, 16> values(column);
    syclex::group_load(group, global<decorated::yes>(source).get(), values, as_block);
    for (int row = 0; row < 16; ++row) column[row] *= row;
    syclex::group_store(group, values, global<decorated::yes>(dest).get(), as_block);
  };
  queue.parallel_for(sycl::nd_range<1>(16, 16), scale_rows).wait();
  print("block_io", dest, 16 * 16);
}

int main() {
  sycl::queue queue(sycl::gpu_selector_v);
  if (!queue.get_device().has(sycl::aspect::ext_intel_matrix)) return 0;
  queries(sycl::device(sycl::aspect_selector(sycl::aspect::ext_intel_matrix)));
  gpu_queries(sycl::device(sycl::cpu_selector_v));
  buffers(queue);
  blocked<unsigned short, float, 16>(queue, "blocked_bf16",
                                     bf16_bits(queue, operand<bfloat16>(M, K, 0)),
                                     bf16_bits(queue, operand<bfloat16>(K, N, 1)));
  blocked<std::int8_t, std::int32_t, 32>(queue, "blocked_int8",
                                         shared(queue, operand<std::int8_t>(M, K, 0)),
                                         shared(queue, operand<std::int8_t>(K, N, 1)));
  staged(queue);
  ownership(queue);
  block_io(queue);
}
