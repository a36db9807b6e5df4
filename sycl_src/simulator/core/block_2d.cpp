// 2D block messages. Each names a surface in global memory, and a block at (x, y) in it. What lies
// outside the surface reads as 0 and is not written.
#include "send.hpp"

namespace pyjm::simulator {
namespace {

struct header {
  std::uint64_t base;
  std::int64_t width, height, pitch; // width and pitch in bytes
  std::int64_t x, y;                 // x in elements
  int block_width, block_height, blocks;
  int element_bytes;
};

header header_of(thread &self, const send &it) {
  const std::uint8_t *bytes = self.span(it.addresses(), 32);
  const auto one_more = [&](int at) { return load<std::uint32_t>(bytes + at) + std::int64_t{1}; };
  return {load<std::uint64_t>(bytes),
          one_more(8),
          one_more(12),
          one_more(16),
          load<std::int32_t>(bytes + 20),
          load<std::int32_t>(bytes + 24),
          bytes[28] + 1,
          bytes[29] + 1,
          (bytes[30] & 0xf) + 1,
          1 << it.field(9, 10)};
}

// The rules of SPV_INTEL_2d_block_io and cl_intel_subgroup_2d_block_io. Where they differ, this
// takes the stricter.
void report_if_forbidden(thread &self, const send &it, const header &h) {
  const auto require = [&](bool holds, const char *rule, const char *quantity, std::int64_t value) {
    if (holds || self.counts->forbidden.count(rule) != 0) return;
    self.counts->forbidden[rule] = {&it.sender,
                                    std::string(quantity) + ' ' + std::to_string(value)};
  };
  constexpr std::int64_t limit = 1 << 24;
  const int width_unit = std::max(4, h.element_bytes);
  require(h.base % 64 == 0, "the base is not aligned to 64 bytes", "remainder", h.base % 64);
  require(h.pitch % 16 == 0, "the pitch is no multiple of 16 bytes", "pitch", h.pitch);
  require(h.pitch >= h.width, "the pitch is less than the width", "pitch", h.pitch);
  require(h.width >= 64, "the width is under 64 bytes", "width", h.width);
  require(h.width % width_unit == 0, "the width is no whole number of words", "width", h.width);
  require(h.width <= limit, "the width is over 2^24 bytes", "width", h.width);
  require(h.height <= limit, "the height is over 2^24 rows", "height", h.height);
  require(h.x * h.element_bytes % 4 == 0, "x is not at a multiple of 4 bytes", "x", h.x);
}

int next_power_of_two(int value) {
  int power = 1;
  while (power < value) power *= 2;
  return power;
}

// Where a block's elements lie in the registers, counted in elements.
struct register_layout {
  int row_step, column_step;
  int rows_per_word; // above 1 for VNNI
  int block_step;

  int index_of(int row, int column) const {
    return row / rows_per_word * row_step + column * column_step + row % rows_per_word;
  }
};

// Rows are padded to a power of two, and blocks to whole registers.
register_layout layout_of(const header &h, bool is_transposed, bool is_vnni) {
  const int per_register = register_bytes / h.element_bytes;
  const auto padded = [&](int count) {
    return (count + per_register - 1) / per_register * per_register;
  };
  if (is_transposed) {
    const int column = next_power_of_two(h.block_height);
    return {1, column, 1, padded(column * h.block_width)};
  }
  const int together = is_vnni ? 4 / h.element_bytes : 1;
  const int row = next_power_of_two(h.block_width) * together;
  return {row, together, together, padded((h.block_height + together - 1) / together * row)};
}

// Calls `transfer(memory, index in the registers)` for each element inside the surface.
template <typename Transfer>
void for_each_inside(thread &self, const header &h, const register_layout &layout, access how,
                     Transfer transfer) {
  const std::int64_t surface_columns = h.width / h.element_bytes;
  for (int block = 0; block < h.blocks; ++block) {
    const std::int64_t left = h.x + block * h.block_width;
    const std::int64_t first = std::max<std::int64_t>(left, 0);
    const std::int64_t count = std::min(left + h.block_width, surface_columns) - first;
    for (int row = 0; row < h.block_height; ++row) {
      const std::int64_t y = h.y + row;
      if (count <= 0 || y < 0 || y >= h.height) continue;
      const std::size_t bytes = count * h.element_bytes;
      std::uint8_t *memory =
          self.memory->at(h.base + y * h.pitch + first * h.element_bytes, bytes, how);
      self.counts->count_global(bytes, how);
      const int start = block * layout.block_step + layout.index_of(row, first - left);
      for (int i = 0; i < count; ++i)
        transfer(memory + i * h.element_bytes, start + i * layout.column_step);
    }
  }
}

} // namespace

void send_2d_block(thread &self, const send &it, access how) {
  const bool is_vnni = it.field(7, 7) != 0, is_load = how == access::read;
  const header h = header_of(self, it);
  const int size = h.element_bytes;
  if ((is_vnni && (it.is_transposed() || size > 2)) || (it.is_transposed() && size < 4) ||
      (!is_load && (is_vnni || it.is_transposed() || h.blocks > 1)))
    not_simulated("a 2D message of that kind");
  report_if_forbidden(self, it, h);
  if (is_load && it.result_bytes() == 0) return self.counts->count(message::prefetch_2d);

  const register_layout layout = layout_of(h, it.is_transposed(), is_vnni);
  const std::size_t bytes = h.blocks * layout.block_step * size;
  std::uint8_t *registers = self.span(is_load ? it.result() : it.data(), bytes);
  if (!is_load) {
    self.counts->count(message::store_2d);
    return for_each_inside(self, h, layout, how, [&](std::uint8_t *memory, int index) {
      copy_element(memory, registers + index * size, size);
    });
  }
  self.counts->count(is_vnni              ? message::load_2d_vnni
                     : it.is_transposed() ? message::load_2d_transposed
                                          : message::load_2d);
  std::memset(registers, 0, bytes);
  for_each_inside(self, h, layout, how, [&](const std::uint8_t *memory, int index) {
    copy_element(registers + index * size, memory, size);
  });
}

} // namespace pyjm::simulator
