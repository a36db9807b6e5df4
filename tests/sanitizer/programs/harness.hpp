// What the stock programs share. Like them, it uses nothing of pyjm's.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

namespace syclex = sycl::ext::oneapi::experimental;
namespace intel_matrix = sycl::ext::intel::experimental::matrix;
using namespace syclex::matrix;
using sycl::half;
using sycl::sub_group;
using sycl::access::address_space;
using sycl::access::decorated;
using sycl::ext::oneapi::bfloat16;

template <decorated Decorated = decorated::no, typename T> auto global(T *pointer) {
  return sycl::address_space_cast<address_space::global_space, Decorated>(pointer);
}

// The tests build the same operands in NumPy.
inline int pattern(std::size_t row, std::size_t col, int seed) {
  return static_cast<int>((row * 7 + col * 3 + row * col + seed) % 9) - 4;
}

template <typename T> std::vector<T> operand(std::size_t rows, std::size_t cols, int seed) {
  std::vector<T> values(rows * cols);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<T>(static_cast<float>(pattern(i / cols, i % cols, seed)));
  return values;
}

template <typename T> std::vector<T> packed(const std::vector<T> &values, std::size_t cols) {
  const std::size_t per_word = 4 / sizeof(T);
  std::vector<T> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t k = i / cols;
    result[(k / per_word * cols + i % cols) * per_word + k % per_word] = values[i];
  }
  return result;
}

template <typename T> T *shared(sycl::queue &queue, const std::vector<T> &values) {
  T *memory = sycl::malloc_shared<T>(values.size(), queue);
  std::copy(values.begin(), values.end(), memory);
  return memory;
}

template <typename T> void print(const char *name, const T *values, std::size_t count) {
  std::printf("%s", name);
  for (std::size_t i = 0; i < count; ++i) std::printf(" %g", static_cast<float>(values[i]));
  std::printf("\n");
}
