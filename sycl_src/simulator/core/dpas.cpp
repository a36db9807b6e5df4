// dpas.8xM D, C, B, A: D = C + A × B, where A has M rows of 32 bytes and B has 16 columns.
//
// Hardware's order of sums and inner precision are not documented. Here a sum is made in double and
// rounded once, and denormals are kept.
#include "operands.hpp"

namespace pyjm::simulator {
namespace {

constexpr int columns = 16;
constexpr int depth_in_words = 8; // of 32 bits
constexpr int most_depth = 32;

template <typename Number> Number element_at(type t, const std::uint8_t *first, int index) {
  const std::uint8_t *place = first + index * size_of(t);
  const std::uint64_t bits = size_of(t) == 1   ? *place
                             : size_of(t) == 2 ? load<std::uint16_t>(place)
                                               : load<std::uint32_t>(place);
  if constexpr (std::is_integral_v<Number>) return truncate_to(t, bits);
  else return real_from_bits(t, bits);
}

template <typename Number> void multiply(thread &self, const instruction &it, lane_mask enabled) {
  const operand &d = it.destination, &c = it.sources[0], &b = it.sources[1], &a = it.sources[2];
  const int rows = it.function;
  const int per_word = 4 / size_of(b.element), depth = depth_in_words * per_word;
  const std::uint8_t *a_bytes = self.span(a, rows * depth_in_words * 4);
  const std::uint8_t *b_bytes = self.span(b, depth_in_words * register_bytes);
  const std::uint8_t *c_bytes =
      c.is == operand::kind::null ? nullptr : self.span(c, rows * columns * size_of(c.element));
  std::uint8_t *d_bytes = self.span(d, rows * columns * size_of(d.element));

  // Each word of B holds one column's values from consecutive rows (VNNI).
  std::array<std::array<Number, columns>, most_depth> right;
  for (int k = 0; k < depth; ++k)
    for (int n = 0; n < columns; ++n) {
      const int word = k / per_word * columns + n;
      right[k][n] = element_at<Number>(b.element, b_bytes, word * per_word + k % per_word);
    }

  std::array<std::array<Number, columns>, 8> sums{};
  for (int m = 0; m < rows; ++m) {
    if (c_bytes != nullptr)
      for (int n = 0; n < columns; ++n)
        sums[m][n] = element_at<Number>(c.element, c_bytes, m * columns + n);
    for (int k = 0; k < depth; ++k) {
      const auto left = element_at<Number>(a.element, a_bytes, m * depth + k);
      for (int n = 0; n < columns; ++n) sums[m][n] += left * right[k][n];
    }
  }

  const int size = size_of(d.element);
  for (int m = 0; m < rows; ++m)
    for (int n = 0; n < columns; ++n) {
      if (!has_lane(enabled, n)) continue;
      std::uint64_t bits = 0;
      if constexpr (std::is_integral_v<Number>) bits = sums[m][n];
      else bits = bits_of_real(d.element, sums[m][n]);
      if (size == 2) store<std::uint16_t>(d_bytes + (m * columns + n) * 2, bits);
      else store<std::uint32_t>(d_bytes + (m * columns + n) * 4, bits);
    }
}

} // namespace

void execute_dpas(thread &self, const instruction &it, lane_mask enabled) {
  const type a = it.sources[2].element, b = it.sources[1].element, d = it.destination.element;
  const bool is_known = is_real(a) ? a == b && size_of(a) <= 4 && is_real(d) && size_of(d) <= 4
                                   : size_of(a) == 1 && size_of(b) == 1 && size_of(d) == 4;
  if (!is_known || it.lanes != columns || it.function < 1 || it.function > 8)
    not_simulated("a dpas of these types or this shape");
  if (is_real(a)) multiply<double>(self, it, enabled);
  else multiply<std::uint32_t>(self, it, enabled); // integer sums wrap
}

} // namespace pyjm::simulator
