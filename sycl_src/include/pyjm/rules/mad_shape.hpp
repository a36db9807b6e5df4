// The shape and the element types of a mad, in the form that matrix_combinations reports them.
#pragma once

#include <pyjm/rules/elements.hpp>

namespace pyjm::rules {

// One dimension of a combination: exactly `size`, or anything from 1 up to it.
struct dimension {
  int size = 0;
  bool is_maximum = false;

  constexpr bool admits(std::int64_t wanted) const {
    return is_maximum ? wanted >= 1 && wanted <= size : wanted == size;
  }
};

struct mad_shape {
  dimension m, n, k;
};

struct mad_types {
  element a{}, b{}, c{}, d{};
};

struct combination {
  mad_shape shape;
  mad_types types;
};

} // namespace pyjm::rules
