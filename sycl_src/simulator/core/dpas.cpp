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
constexpr int most_rows = 8;

template <type Element, typename Stored, typename Number>
void widen_as(const std::uint8_t *from, int count, Number *to) {
  for (int i = 0; i < count; ++i) {
    const auto bits = load<Stored>(from + i * sizeof(Stored));
    if constexpr (is_real(Element)) to[i] = real_from_bits(Element, bits);
    else to[i] = truncate_to(Element, bits);
  }
}

void widen(type t, const std::uint8_t *from, int count, double *to) {
  switch (t) {
  case type::hf: return widen_as<type::hf, std::uint16_t>(from, count, to);
  case type::bf: return widen_as<type::bf, std::uint16_t>(from, count, to);
  case type::tf32: return widen_as<type::tf32, std::uint32_t>(from, count, to);
  case type::f: return widen_as<type::f, std::uint32_t>(from, count, to);
  default: not_simulated("a dpas of these types");
  }
}

void widen(type t, const std::uint8_t *from, int count, std::uint32_t *to) {
  switch (t) {
  case type::ub: return widen_as<type::ub, std::uint8_t>(from, count, to);
  case type::b: return widen_as<type::b, std::uint8_t>(from, count, to);
  case type::ud:
  case type::d: return widen_as<type::ud, std::uint32_t>(from, count, to);
  default: not_simulated("a dpas of these types");
  }
}

void store_row(type t, const double *sums, lane_mask enabled, std::uint8_t *to) {
  if (t == type::f)
    for_each_lane(enabled, [&](int n) { store(to + 4 * n, static_cast<float>(sums[n])); });
  else
    for_each_lane(enabled,
                  [&](int n) { store<std::uint16_t>(to + 2 * n, bits_of_real(t, sums[n])); });
}

void store_row(type, const std::uint32_t *sums, lane_mask enabled, std::uint8_t *to) {
  for_each_lane(enabled, [&](int n) { store(to + 4 * n, sums[n]); });
}

// row += left × right. Explicit vectors keep the row in the host's registers.
template <typename Number>
void add_products(Number *row, const Number *left, const Number *right, int depth) {
  using part __attribute__((vector_size(32))) = Number;
  constexpr int per_part = sizeof(part) / sizeof(Number), parts = columns / per_part;
  part sums[parts];
  std::memcpy(sums, row, sizeof sums);
  for (int k = 0; k < depth; ++k)
    for (int i = 0; i < parts; ++i) {
      part values;
      std::memcpy(&values, right + k * columns + i * per_part, sizeof values);
      sums[i] += left[k] * values;
    }
  std::memcpy(row, sums, sizeof sums);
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

  std::array<Number, most_rows * most_depth> left;
  std::array<Number, most_depth * columns> packed, right;
  std::array<Number, most_rows * columns> sums{};
  widen(a.element, a_bytes, rows * depth, left.data());
  widen(b.element, b_bytes, depth * columns, packed.data());
  if (c_bytes != nullptr) widen(c.element, c_bytes, rows * columns, sums.data());

  // Each word of B holds one column's values from consecutive rows (VNNI).
  for (int k = 0; k < depth; ++k) {
    const Number *first = &packed[k / per_word * columns * per_word + k % per_word];
    for (int n = 0; n < columns; ++n) right[k * columns + n] = first[n * per_word];
  }

  for (int m = 0; m < rows; ++m) {
    std::array<Number, columns> row;
    std::copy_n(&sums[m * columns], columns, row.begin());
    add_products(row.data(), &left[m * depth], right.data(), depth);
    store_row(d.element, row.data(), enabled, d_bytes + m * columns * size_of(d.element));
  }
}

} // namespace

PYJM_ALSO_FOR("avx2")
void execute_dpas(thread &self, const instruction &it, lane_mask enabled) {
  const type a = it.sources[2].element, b = it.sources[1].element, d = it.destination.element;
  const bool is_known =
      is_real(a) ? a == b && size_of(a) <= 4 && (d == type::f || d == type::hf || d == type::bf)
                 : size_of(a) == 1 && size_of(b) == 1 && size_of(d) == 4;
  if (!is_known || it.lanes != columns || it.function < 1 || it.function > most_rows)
    not_simulated("a dpas of these types or this shape");
  if (is_real(a)) multiply<double>(self, it, enabled);
  else multiply<std::uint32_t>(self, it, enabled); // integer sums wrap
}

} // namespace pyjm::simulator
