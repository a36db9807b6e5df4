// Integer arithmetic. Each source is widened by its own type, and the result is cut to its own.
#include "operands.hpp"

namespace pyjm::simulator {
namespace {

using word = std::uint64_t; // unsigned, so that overflow wraps

word truth_table(int table, word a, word b, word c) {
  word result = 0;
  for (int row = 0; row < 8; ++row)
    result |= (has_lane(table, row) ? ~word{0} : 0) & (has_lane(row, 0) ? a : ~a) &
              (has_lane(row, 1) ? b : ~b) & (has_lane(row, 2) ? c : ~c);
  return result;
}

word low_bits(word value, int bits) {
  return value << (64 - bits) >> (64 - bits);
}

word rotate_left(word value, word count, int bits) {
  value = low_bits(value, bits);
  count %= bits;
  return value << count | value >> (bits - count) % bits;
}

word reversed(word value) {
  word result = 0;
  for (int bit = 0; bit < 32; ++bit) result |= (value >> bit & 1) << (31 - bit);
  return result;
}

word leading_zeros(word value) {
  return low_bits(value, 32) == 0 ? 32 : __builtin_clz(value);
}

// The bytes of a source have its sign.
word dot_product_of_bytes(const instruction &it, word first, word second) {
  const auto byte_of = [](const operand &source, word bytes, int index) {
    return truncate_to(is_signed(source.element) ? type::b : type::ub, bytes >> 8 * index);
  };
  word sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += byte_of(it.sources[1], first, i) * byte_of(it.sources[2], second, i);
  return sum;
}

bool is_acc0(const operand &it) {
  return it.is == operand::kind::direct && it.offset >= register_file::accumulators &&
         it.offset < register_file::accumulators + register_bytes;
}

// A product of 32 by 16 bits does not fit acc0's lanes as they are seen from outside.
void keep_wide_product(thread &self, const instruction &it, lane_mask enabled,
                       const lane_integers &products) {
  const int first = (it.destination.offset - register_file::accumulators) / 4;
  const int step = it.destination.step;
  for_each_lane(enabled, [&](int i) { self.wide_accumulator.at(first + i * step) = products[i]; });
}

// Some instructions read or write acc0 without naming it. It is aligned like their destination.
class implicit_accumulator {
public:
  implicit_accumulator(thread &self, const instruction &it)
      : self_(self), first_(it.destination.offset % register_bytes / 4),
        step_(it.destination.step) {
    if (size_of(it.destination.element) != 4 || first_ + (it.lanes - 1) * step_ >= most_lanes)
      not_simulated("that use of the accumulator");
  }

  word wide(int lane) const { return self_.wide_accumulator[first_ + lane * step_]; }

  void set(int lane, std::uint32_t value) const {
    store(&self_.registers[register_file::accumulators + 4 * (first_ + lane * step_)], value);
  }

private:
  thread &self_;
  int first_, step_;
};

} // namespace

PYJM_ALSO_FOR("avx2")
void execute_integer(thread &self, const instruction &it, lane_mask enabled) {
  const int lanes = it.lanes;
  lane_integers a, b, c, result;
  read_integers(self, it.sources[0], lanes, a);
  if (it.source_count > 1) read_integers(self, it.sources[1], lanes, b);
  if (it.source_count > 2) read_integers(self, it.sources[2], lanes, c);
  const auto unary = [&](auto f) {
    for (int i = 0; i < lanes; ++i) result[i] = f(static_cast<word>(a[i]));
  };
  const auto binary = [&](auto f) {
    for (int i = 0; i < lanes; ++i) result[i] = f(static_cast<word>(a[i]), static_cast<word>(b[i]));
  };
  const auto ternary = [&](auto f) {
    for (int i = 0; i < lanes; ++i)
      result[i] = f(static_cast<word>(a[i]), static_cast<word>(b[i]), static_cast<word>(c[i]));
  };
  const int source_bits = 8 * size_of(it.sources[0].element);
  const int shift_bits = source_bits == 64 || size_of(it.destination.element) == 8 ? 64 : 32;
  const word count_mask = shift_bits - 1;
  if (it.saturate && shift_bits == 64) not_simulated("saturating 64-bit arithmetic");

  switch (it.operation) {
  case opcode::add: binary([](word x, word y) { return x + y; }); break;
  case opcode::add3: ternary([](word x, word y, word z) { return x + y + z; }); break;
  case opcode::avg:
    binary([](word x, word y) { return static_cast<std::int64_t>(x + y + 1) >> 1; });
    break;
  case opcode::addc: {
    const implicit_accumulator carries(self, it);
    binary([](word x, word y) { return x + y; });
    for_each_lane(enabled, [&](int i) { carries.set(i, result[i] >> 32); });
    break;
  }
  case opcode::mul:
    binary([](word x, word y) { return x * y; });
    if (is_acc0(it.destination)) keep_wide_product(self, it, enabled, result);
    break;
  case opcode::mad: ternary([](word x, word y, word z) { return x + y * z; }); break;
  case opcode::dp4a:
    ternary([&](word x, word y, word z) { return x + dot_product_of_bytes(it, y, z); });
    break;
  case opcode::mach:
  case opcode::macl: { // they add the product with b's upper half, which a mul has left out
    const implicit_accumulator products(self, it);
    for (int i = 0; i < lanes; ++i)
      result[i] = products.wide(i) + (static_cast<word>(a[i]) * (b[i] >> 16) << 16);
    for_each_lane(enabled, [&](int i) { products.set(i, result[i]); });
    if (it.operation == opcode::mach)
      for (int i = 0; i < lanes; ++i) result[i] = static_cast<word>(result[i]) >> 32;
    break;
  }
  case opcode::bit_and: binary([](word x, word y) { return x & y; }); break;
  case opcode::bit_or: binary([](word x, word y) { return x | y; }); break;
  case opcode::bit_xor: binary([](word x, word y) { return x ^ y; }); break;
  case opcode::bit_not: unary([](word x) { return ~x; }); break;
  case opcode::bfn:
    ternary([&](word x, word y, word z) { return truth_table(it.function, x, y, z); });
    break;
  case opcode::shl: binary([&](word x, word y) { return x << (y & count_mask); }); break;
  case opcode::shr:
    binary([&](word x, word y) { return low_bits(x, source_bits) >> (y & count_mask); });
    break;
  case opcode::asr:
    binary([&](word x, word y) { return static_cast<std::int64_t>(x) >> (y & count_mask); });
    break;
  case opcode::rol: binary([&](word x, word y) { return rotate_left(x, y, source_bits); }); break;
  case opcode::ror: binary([&](word x, word y) { return rotate_left(x, -y, source_bits); }); break;
  case opcode::lzd: unary(leading_zeros); break;
  case opcode::fbl: unary([](word x) { return __builtin_ffs(static_cast<int>(x)) - 1; }); break;
  case opcode::cbit:
    unary([&](word x) { return __builtin_popcountll(low_bits(x, source_bits)); });
    break;
  case opcode::bfrev: unary(reversed); break;
  default: not_simulated("this instruction on integers");
  }
  write_integers(self, it, enabled, result);
}

} // namespace pyjm::simulator
