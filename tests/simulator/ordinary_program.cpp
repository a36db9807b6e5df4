// The parts of SYCL's runtime that reach the driver, used as any program might use them.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

namespace syclex = sycl::ext::oneapi::experimental;

constexpr sycl::specialization_id<long> factor(1);
syclex::device_global<int> counter;

int main() {
  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::enable_profiling());
  std::printf("device %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());

  std::vector<int> values(64);
  {
    sycl::buffer<int, 2> buffer(values.data(), {8, 8});
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor cells(buffer, handler, sycl::write_only);
      handler.parallel_for(buffer.get_range(),
                           [=](sycl::item<2> it) { cells[it] = it.get_linear_id(); });
    });
  }
  std::printf("buffer %d\n", std::accumulate(values.begin(), values.end(), 0));

  auto *shared = sycl::malloc_shared<int>(4, queue);
  *shared = 0;
  queue
      .parallel_for(sycl::range(1000), sycl::reduction(shared, sycl::plus<>()),
                    [](sycl::id<1> i, auto &sum) { sum += static_cast<int>(i); })
      .wait();
  std::printf("reduction %d\n", *shared);

  auto *on_device = sycl::malloc_device<int>(4, queue);
  const sycl::event zeroed = queue.memset(on_device, 0, 4 * sizeof(int));
  queue.copy(on_device, shared, 4, queue.fill(on_device, 5, 2, zeroed)).wait();
  std::printf("copies %d %d %d\n", shared[0], shared[1], shared[2]);

  queue
      .submit([&](sycl::handler &handler) {
        handler.set_specialization_constant<factor>(6);
        handler.single_task([=](sycl::kernel_handler kernel) {
          *shared = static_cast<int>(7 * kernel.get_specialization_constant<factor>());
        });
      })
      .wait();
  std::printf("specialised %d\n", *shared);

  int count = 10;
  queue.copy(&count, counter).wait();
  sycl::event counted = queue.single_task([] { ++counter.get(); });
  queue.copy(counter, &count, 1, 0, counted).wait();
  std::printf("device_global %d\n", count);
  std::printf("profiled %d\n",
              counted.get_profiling_info<sycl::info::event_profiling::command_end>() >
                  counted.get_profiling_info<sycl::info::event_profiling::command_start>());

  try {
    queue.single_task([=] { on_device[4] = 1; }).wait();
  } catch (const sycl::exception &) {
    std::puts("caught");
  }
}
