// One load or one store, in any form and from any kind of pointer.
#pragma once

#include <suite/tiles.hpp>

#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/group_barrier.hpp>

namespace suite {

struct regular {
  template <typename Type, typename Pointer>
  static PYJM_INLINE void load(sycl::sub_group group, typename Type::tile &tile, Pointer source,
                               arguments at) {
    Type::load(group, tile, source, at.stride);
  }
  template <typename Type, typename Pointer>
  static PYJM_INLINE void store(sycl::sub_group group, const typename Type::tile &tile,
                                Pointer dest, arguments at) {
    Type::store(group, tile, dest, at.stride);
  }
};

struct offset {
  template <typename Type, typename Pointer>
  static PYJM_INLINE void load(sycl::sub_group group, typename Type::tile &tile, Pointer base,
                               arguments at) {
    Type::load(group, tile, base, at.row_index, at.col_index, at.stride);
  }
  template <typename Type, typename Pointer>
  static PYJM_INLINE void store(sycl::sub_group group, const typename Type::tile &tile,
                                Pointer base, arguments at) {
    Type::store(group, tile, base, at.row_index, at.col_index, at.stride);
  }
};

struct checked {
  template <typename Type, typename Pointer>
  static PYJM_INLINE void load(sycl::sub_group group, typename Type::tile &tile, Pointer base,
                               arguments at) {
    pyjm::joint_matrix_fill(group, tile, 1); // so that a zero can only be the load's
    if constexpr (Type::is_accumulator)
      pyjm::joint_matrix_load_checked(group, tile, base, at.stride, Type::memory_layout, at.height,
                                      at.width, at.row_index, at.col_index);
    else
      pyjm::joint_matrix_load_checked(group, tile, base, at.stride, at.height, at.width,
                                      at.row_index, at.col_index);
  }
  template <typename Type, typename Pointer>
  static PYJM_INLINE void store(sycl::sub_group group, const typename Type::tile &tile,
                                Pointer base, arguments at) {
    if constexpr (Type::is_accumulator)
      pyjm::joint_matrix_store_checked(group, tile, base, at.stride, Type::memory_layout, at.height,
                                       at.width, at.row_index, at.col_index);
    else
      pyjm::joint_matrix_store_checked(group, tile, base, at.stride, at.height, at.width,
                                       at.row_index, at.col_index);
  }
};

// A memory gives the call its pointer, and afterwards makes a store visible in the buffer.
struct global_memory {
  template <typename T> PYJM_INLINE auto open(sycl::sub_group /*group*/, T *buffer, arguments at) {
    return global_pointer(buffer + at.start);
  }
  template <typename T> PYJM_INLINE void close(sycl::sub_group, T *, arguments) {}
};

using local_bytes = sycl::ext::oneapi::experimental::work_group_memory<unsigned char[]>;

// The whole buffer, guard cells included, is copied into local memory and back.
struct local_memory {
  static constexpr std::uintptr_t line_bytes = 64;
  unsigned char *bytes; // a line longer than the buffer, since it may start anywhere

  template <typename T> PYJM_INLINE T *aligned() const {
    return reinterpret_cast<T *>(bytes + -reinterpret_cast<std::uintptr_t>(bytes) % line_bytes);
  }
  template <typename T>
  static PYJM_INLINE void copy(sycl::sub_group group, const T *from, T *to, std::size_t count) {
    sycl::group_barrier(group);
#pragma nounroll
    for (std::size_t i = group.get_local_linear_id(); i < count; i += PYJM_SUB_GROUP_SIZE)
      to[i] = from[i];
    sycl::group_barrier(group);
  }

  template <typename T> PYJM_INLINE auto open(sycl::sub_group group, T *buffer, arguments at) {
    copy(group, buffer, aligned<T>(), at.size);
    return local_pointer(aligned<T>() + at.start);
  }
  template <typename T> PYJM_INLINE void close(sycl::sub_group group, T *buffer, arguments at) {
    copy(group, aligned<T>(), buffer, at.size);
  }
};

template <typename Type, typename Form, typename Readback, typename Memory>
PYJM_INLINE void load(Memory memory, void *buffer, void *identity, void *results, arguments at) {
  const auto group = kernels::this_sub_group();
  typename Type::tile tile;
  Form::template load<Type>(
      group, tile, memory.open(group, static_cast<typename Type::value *>(buffer), at), at);
  Readback::read(group, tile, identity, results);
}

// `Source` is `Type`, but always row-major for an accumulator.
template <typename Type, typename Form, typename Source, typename Memory>
PYJM_INLINE void store(Memory memory, void *buffer, void *input, arguments at) {
  const auto group = kernels::this_sub_group();
  auto *values = static_cast<typename Type::value *>(buffer);
  typename Type::tile tile;
  Source::load_aligned(group, tile, input);
  Form::template store<Type>(group, tile, memory.open(group, values, at), at);
  memory.close(group, values, at);
}

} // namespace suite
