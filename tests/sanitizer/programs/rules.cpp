// One access, chosen by `FORM name=value...`, written against the specification's API alone. The
// tests find each call's line by its comment.
#include "harness.hpp"

#include <unistd.h>

#include <csignal>
#include <map>
#include <string>

struct given {
  std::size_t stride, offset, row, col, height, width, lanes, odd_lane, calling;
};

template <typename T, std::size_t Rows, std::size_t Cols>
using accumulator = joint_matrix<sub_group, T, use::accumulator, Rows, Cols>;
using a_tile = joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major>;

// Several work-groups make the call, and it must still be reported once.
template <int Lanes = 16, typename F> void launch(sycl::queue &queue, const given &in, F body) {
  queue
      .parallel_for(sycl::nd_range<1>(4 * in.lanes, in.lanes),
                    [=](sycl::nd_item<1> item)
                        [[sycl::reqd_sub_group_size(Lanes)]] { body(item.get_sub_group()); })
      .wait();
}

template <typename B> void multiply(sub_group group, bool fills_c = true) {
  joint_matrix<sub_group, bfloat16, use::a, 16, 16, layout::row_major> a;
  joint_matrix<sub_group, B, use::b, 16, 16, layout::row_major> b;
  accumulator<float, 16, 16> c;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  if (fills_c) joint_matrix_fill(group, c, 0);
  joint_matrix_mad(group, c, a, b, c); // mad
}

// Two sub-groups swap tiles through a local_accessor of `size` elements, or through a variable.
void swap_tiles(sycl::queue &queue, std::size_t size, bool is_static, bool waits, const given &in) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<float> other(4, handler), stage(size, handler);
    handler.parallel_for(
        sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
          const auto variable =
              sycl::ext::oneapi::group_local_memory_for_overwrite<float[256]>(item.get_group());
          const auto base = sycl::address_space_cast<address_space::local_space, decorated::no>(
              is_static ? *variable : &stage[0]);
          const sub_group group = item.get_sub_group();
          const std::size_t own = group.get_group_linear_id() * 128;
          other[0] = 0;
          accumulator<float, 8, 16> c;
          joint_matrix_fill(group, c, 1);
          if (own == 0)
            joint_matrix_store(group, c, base + in.offset, 16, layout::row_major); // put
          if (waits) sycl::group_barrier(item.get_group());
          if (own != 0) joint_matrix_load(group, c, base, 16, layout::row_major); // take
        });
  });
  queue.wait();
}

void to_buffer(sycl::queue &queue, sycl::buffer<float> buffer, const given &in) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor out(buffer, handler, sycl::write_only);
    handler.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
      accumulator<float, 8, 16> c;
      joint_matrix_fill(item.get_sub_group(), c, 1);
      const auto dest = out.get_multi_ptr<decorated::no>() + in.offset;
      joint_matrix_store(item.get_sub_group(), c, dest, in.stride, layout::row_major); // buffer
    });
  });
}

// The host array starts `skew` elements past a cache line.
void to_host_array(sycl::queue &queue, std::size_t skew, bool in_place, const given &in) {
  alignas(64) static float array[512];
  const sycl::property_list use_host_ptr{sycl::property::buffer::use_host_ptr()};
  to_buffer(queue, {array + skew, 256, in_place ? use_host_ptr : sycl::property_list()}, in);
  print("array", array + skew, 256);
}

// Generic code, which names an accumulator with a layout and an A without one.
template <layout Layout> void fill_generically(sub_group group, bool is_taken) {
  accumulator<float, 8, 16> c;
  joint_matrix_fill(group, c, 0);
  if (!is_taken) return;
  joint_matrix<sub_group, float, use::accumulator, 8, 16, Layout> with_layout;
  joint_matrix<sub_group, bfloat16, use::a, 8, 16> without_layout;
  joint_matrix_copy(group, c, with_layout);
  joint_matrix_copy(group, c, without_layout);
}

void use_local_memory(sycl::queue &queue, std::size_t bytes) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<char> first(64, handler), second(bytes - 64, handler);
    handler.parallel_for(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
      first[item.get_local_id(0)] = second[item.get_local_id(0)] = 1;
    });
  });
  queue.wait();
}

// A program may ask first, or try, and then do without a kernel that the device refuses.
class optional_kernel;
void try_optional_kernel(sycl::queue &queue, bool submits) {
  std::printf("compatible %d\n", sycl::is_compatible<optional_kernel>(queue.get_device()));
  if (!submits) return;
  int *has_run = shared(queue, std::vector<int>{0});
  try {
    queue.parallel_for<optional_kernel>(sycl::nd_range<1>(16, 16), [=](sycl::nd_item<1> item) {
      *has_run = 1;
      joint_matrix<sub_group, half, use::b, 16, 8, layout::row_major> b;
      joint_matrix_fill(item.get_sub_group(), b, 0); // optional
    });
  } catch (const sycl::exception &error) {
    std::printf("not_supported %d\n", error.code() == sycl::errc::kernel_not_supported);
  }
  queue.wait();
  print("has_run", has_run, 1);
}

// Only Intel's GPU compiler has this function.
#ifdef __SYCL_DEVICE_ONLY__
extern "C" SYCL_EXTERNAL unsigned __builtin_IB_get_simd_id();
#else
unsigned __builtin_IB_get_simd_id() {
  return 0;
}
#endif

int main(int argc, char **argv) {
  std::map<std::string, std::size_t> values{{"stride", 32}, {"size", 4096}, {"height", 8},
                                            {"width", 32},  {"lanes", 16},  {"odd_lane", 99},
                                            {"calling", 99}};
  for (int index = 2; index < argc; ++index) {
    const std::string word = argv[index];
    values[word.substr(0, word.find('='))] = std::stoull(word.substr(word.find('=') + 1));
  }
  const given in{values["stride"], values["offset"],   values["row"],
                 values["col"],    values["height"],   values["width"],
                 values["lanes"],  values["odd_lane"], values["calling"]};
  const std::string form = argv[1];
  sycl::queue queue;
  bfloat16 *narrow = sycl::malloc_device<bfloat16>(values["size"], queue) + in.offset;
  float *wide = sycl::malloc_shared<float>(values["size"], queue) + in.offset;
  if (values["freed"] != 0) sycl::free(narrow, queue);

  if (form == "regular")
    launch(queue, in, [=](sub_group group) {
      a_tile a;
      const std::size_t lane = group.get_local_linear_id();
      const std::size_t stride = in.stride + (lane == in.odd_lane ? 32 : 0);
      if (lane < in.calling) joint_matrix_load(group, a, global(narrow), stride); // regular
    });
  if (form == "checked")
    launch(queue, in, [=](sub_group group) {
      using namespace intel_matrix;
      const auto [stride, _1, row, col, height, width, _2, _3, _4] = in;
      const auto base = global(narrow);
      a_tile a;
      joint_matrix_load_checked(group, a, base, stride, height, width, row, col); // checked
    });
  if (form == "checked_b")
    launch(queue, in, [=](sub_group group) {
      using namespace intel_matrix;
      joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
      joint_matrix_load_checked(group, b, global(narrow), 32, in.height, 32, 0, 0); // checked_b
    });
  if (form == "row")
    launch(queue, in, [=](sub_group group) {
      accumulator<float, 1, 64> c;
      joint_matrix_load(group, c, global(wide), in.stride, layout::row_major); // row
    });
  const auto fill = [](sub_group group) {
    accumulator<float, 8, 16> c;
    joint_matrix_fill(group, c, 0); // fill
  };
  if (form == "fill_8") launch<8>(queue, in, fill);
  if (form == "fill_32") launch<32>(queue, in, fill);
  if (form == "tile")
    launch(queue, in, [](sub_group group) {
      accumulator<float, 9, 16> c;
      joint_matrix_fill(group, c, 0); // tile
    });
  if (form == "mad_mixed") launch(queue, in, [](sub_group group) { multiply<half>(group); });
  if (form == "mad")
    launch(queue, in, [=](sub_group group) { multiply<bfloat16>(group, in.row == 0); });
  if (form == "swap")
    swap_tiles(queue, values["size"], values["static"] != 0, values["hurried"] == 0, in);
  if (form == "three_rows")
    launch(queue, in, [=](sub_group group) {
      accumulator<float, 3, 16> c;
      if (in.row == 0) joint_matrix_fill(group, c, 1);
      else intel_matrix::joint_matrix_fill_checked(group, c, 1, 2, 16, 0, 0); // three_rows
    });
  if (form == "buffer") to_buffer(queue, sycl::buffer<float>(values["size"]), in);
  if (form == "host_array") to_host_array(queue, values["skew"], values["in_place"] != 0, in);
  if (form == "generic")
    launch(queue, in, [=](sub_group group) { fill_generically<layout::row_major>(group, in.row); });
  if (form == "local_memory") use_local_memory(queue, values["size"]);
  if (form == "optional") try_optional_kernel(queue, values["submits"] != 0);
  if (form == "gpu_only") launch(queue, in, [=](sub_group) { *wide = __builtin_IB_get_simd_id(); });
  if (values["abort"] != 0) std::abort();
  alarm(60); // where the tests run with SIGINT ignored, the pause would never end
  if (values["interrupt"] != 0 && kill(getppid(), static_cast<int>(values["interrupt"])) == 0)
    pause();
  return static_cast<int>(values["status"]);
}
