// For architectures other than PVC: what the device says it is, and tiles of 8 and 16 columns.
#include "harness.hpp"

class narrow;
class wide;

template <std::size_t Cols> void fill(sub_group group) {
  joint_matrix<sub_group, float, use::accumulator, 8, Cols> tile;
  joint_matrix_fill(group, tile, 0);
}

int main() {
  sycl::queue queue;
  sycl::device device = queue.get_device();
  int *lanes = sycl::malloc_shared<int>(1, queue);
  const sycl::nd_range<1> range(32, 32);
  queue.parallel_for(range, [=](sycl::nd_item<1> item) {
    *lanes = item.get_sub_group().get_max_local_range()[0];
  });
  queue.parallel_for<narrow>(range, [](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
    fill<8>(item.get_sub_group());
  });
  queue.wait();
  std::printf("lanes %d, is_pvc %d, is_gpu %d, intel_gpu %d\n", *lanes,
              device.ext_oneapi_architecture_is(syclex::architecture::intel_gpu_pvc),
              device.is_gpu(), device.ext_oneapi_architecture_is(syclex::arch_category::intel_gpu));
  std::fflush(stdout);

  sycl::get_kernel_bundle<wide, sycl::bundle_state::executable>(queue.get_context());
  queue.parallel_for<wide>(range, [](sycl::nd_item<1> item) { fill<16>(item.get_sub_group()); });
  queue.wait();
}
