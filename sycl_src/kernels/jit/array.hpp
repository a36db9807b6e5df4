// A kernel's array argument, or a view of one, with NumPy's indices and slices. A view that comes
// from a bad index is empty, so nothing can be reached through it.
#pragma once

#include <jit/integer.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/group_barrier.hpp>

namespace pyjm::jit {

// The type in which a kernel computes with one element of an array.
template <typename T>
using scalar_t = std::conditional_t<std::is_same_v<T, bool> || std::is_same_v<T, double>, T,
                                    std::conditional_t<std::is_integral_v<T>, integer, float>>;

// A program is one thread of Python, so what it writes must be ordered with what its other lanes
// read and write.
template <typename Write> PYJM_INLINE void in_program_order(Write &&write) {
  sycl::group_barrier(this_sub_group());
  write();
  sycl::group_barrier(this_sub_group());
}

// A CPU's compiler takes the members of a struct argument to differ between lanes, and would load
// a tile by gathers. It knows that the result of a broadcast does not.
PYJM_INLINE int64_t uniform(int64_t value) {
  if constexpr (PYJM_PORTABLE) return sycl::group_broadcast(this_sub_group(), value);
  else return value;
}

// As the host passes them. Strides count elements.
template <int Count> struct axes {
  int64_t shape[Count];
  int64_t strides[Count];
};

template <typename T, int Count> struct array : axes<Count> {
  using axes<Count>::shape, axes<Count>::strides;
  T *base = nullptr;

  array() = default;
  // An argument that the kernel never stores to arrives as a pointer to const.
  PYJM_INLINE array(const T *first, const axes<Count> &given) : base(const_cast<T *>(first)) {
#pragma unroll
    for (int axis = 0; axis < Count; ++axis) {
      shape[axis] = uniform(given.shape[axis]);
      strides[axis] = uniform(given.strides[axis]);
    }
  }

  PYJM_INLINE integer length(int axis) const { return shape[axis]; }

  template <int Axis> PYJM_INLINE array<T, Count - 1> take(operand index) const {
    int64_t offset = 0;
    const bool exists = step_to(index, Axis, offset);
    array<T, Count - 1> view;
    view.base = base + offset;
#pragma unroll
    for (int axis = 0; axis < Count - 1; ++axis) {
      view.shape[axis] = exists ? shape[axis < Axis ? axis : axis + 1] : 0;
      view.strides[axis] = strides[axis < Axis ? axis : axis + 1];
    }
    return view;
  }

  // An end that Python leaves out is given as `largest_integer` or `smallest_integer`.
  template <int Axis, int64_t Step = 1> PYJM_INLINE array slice(integer start, integer stop) const {
    const auto clamped = [whole = shape[Axis]](int64_t end) PYJM_INLINE_LAMBDA {
      constexpr int64_t before = Step < 0 ? -1 : 0;
      return minimum(maximum(end < 0 ? end + whole : end, before), whole + before).value;
    };
    const int64_t first = clamped(start.value), last = clamped(stop.value);
    const int64_t distance = Step < 0 ? first - last : last - first;
    array view = *this;
    view.shape[Axis] = distance > 0 ? (distance - 1) / (Step < 0 ? -Step : Step) + 1 : 0;
    if (distance > 0) view.base += first * strides[Axis];
    view.strides[Axis] *= Step;
    return view;
  }

  template <int Axis> PYJM_INLINE array<T, Count + 1> with_new_axis() const {
    array<T, Count + 1> view;
    view.base = base;
#pragma unroll
    for (int axis = 0; axis <= Count; ++axis) {
      view.shape[axis] = axis == Axis ? 1 : shape[axis < Axis ? axis : axis - 1];
      view.strides[axis] = axis == Axis ? 0 : strides[axis < Axis ? axis : axis - 1];
    }
    return view;
  }

  PYJM_INLINE array transposed() const {
    array view = *this;
#pragma unroll
    for (int axis = 0; axis < Count; ++axis) {
      view.shape[axis] = shape[Count - 1 - axis];
      view.strides[axis] = strides[Count - 1 - axis];
    }
    return view;
  }

  PYJM_INLINE scalar_t<T> read(const operand (&indices)[Count]) const {
    int64_t offset = 0;
    if (!step_to(indices, offset)) return 0;
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, double>) return base[offset];
    else return convert<float>(base[offset]);
  }

  PYJM_INLINE void write(const operand (&indices)[Count], scalar_t<T> value) const {
    int64_t offset = 0;
    if (!step_to(indices, offset)) return;
    in_program_order([&]() PYJM_INLINE_LAMBDA {
      if (this_sub_group().leader()) base[offset] = convert<T>(value);
    });
  }

private:
  // These add an index to `offset`, and return whether the array has it.
  PYJM_INLINE bool step_to(operand index, int axis, int64_t &offset) const {
    const int64_t from_start = index.value < 0 ? index.value + shape[axis] : index.value;
    const bool exists = require(from_start >= 0 && from_start < shape[axis], fault::index,
                                index.line, index.value, shape[axis]);
    offset += (exists ? from_start : 0) * strides[axis];
    return exists;
  }

  PYJM_INLINE bool step_to(const operand (&indices)[Count], int64_t &offset) const {
    bool exists = true;
#pragma unroll
    for (int axis = 0; axis < Count; ++axis) exists &= step_to(indices[axis], axis, offset);
    return exists;
  }
};

} // namespace pyjm::jit
