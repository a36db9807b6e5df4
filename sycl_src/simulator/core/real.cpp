// Floating-point arithmetic, done in double and rounded to the destination's type. For all but mad,
// rounding twice like that gives the same result as rounding once.
//
// The math unit's functions are approximations on hardware, and correctly rounded here.
#include "operands.hpp"

namespace pyjm::simulator {
namespace {

// Rounds toward zero and sets the last bit if that lost anything, so that the rounding to a
// narrower type that follows is the only one that counts.
double sum_rounded_to_odd(double product, double addend) {
  const double sum = product + addend;
  if (!std::isfinite(sum)) return sum;
  const bool product_leads = std::fabs(product) >= std::fabs(addend);
  const double lost = product_leads ? addend - (sum - product) : product - (sum - addend);
  if (lost == 0) return sum;
  const bool overshot = std::signbit(lost) != std::signbit(sum);
  return bit_cast<double>((bit_cast<std::uint64_t>(sum) - (overshot ? 1 : 0)) | 1);
}

float as_float(double exact) {
  return static_cast<float>(exact);
}

double round_half_to_even(double x) {
  return std::isinf(x) ? x : std::copysign(x - std::remainder(x, 1.0), x);
}

} // namespace

PYJM_ALSO_FOR("fma")
void execute_real(thread &self, const instruction &it, lane_mask enabled) {
  const int lanes = it.lanes;
  lane_reals a, b, c, result;
  read_reals(self, it.sources[0], lanes, a);
  if (it.source_count > 1) read_reals(self, it.sources[1], lanes, b);
  if (it.source_count > 2) read_reals(self, it.sources[2], lanes, c);
  const auto each = [&](auto f) {
    for (int i = 0; i < lanes; ++i) result[i] = f(i);
  };

  switch (it.operation) {
  case opcode::add: each([&](int i) { return a[i] + b[i]; }); break;
  case opcode::mul: each([&](int i) { return a[i] * b[i]; }); break;
  case opcode::mad:
    if (it.destination.element == type::df) each([&](int i) { return std::fma(b[i], c[i], a[i]); });
    else if (it.destination.element == type::f)
      each([&](int i) { return std::fma(as_float(b[i]), as_float(c[i]), as_float(a[i])); });
    else each([&](int i) { return sum_rounded_to_odd(b[i] * c[i], a[i]); }); // an exact product
    break;
  case opcode::rndd: each([&](int i) { return std::floor(a[i]); }); break;
  case opcode::rndu: each([&](int i) { return std::ceil(a[i]); }); break;
  case opcode::rnde: each([&](int i) { return round_half_to_even(a[i]); }); break;
  case opcode::rndz: each([&](int i) { return std::trunc(a[i]); }); break;
  case opcode::inv: each([&](int i) { return 1 / a[i]; }); break;
  case opcode::log: each([&](int i) { return std::log2(a[i]); }); break;
  case opcode::exp: each([&](int i) { return std::exp2(a[i]); }); break;
  case opcode::sqt: each([&](int i) { return std::sqrt(a[i]); }); break;
  case opcode::rsqt: each([&](int i) { return 1 / std::sqrt(a[i]); }); break;
  case opcode::sin: each([&](int i) { return std::sin(a[i]); }); break;
  case opcode::cos: each([&](int i) { return std::cos(a[i]); }); break;
  // These two start an IEEE division or square root. They give an estimate, which madm instructions
  // refine, or the final result and a flag that skips those. Here it is always the final result.
  case opcode::invm: each([&](int i) { return a[i] / b[i]; }); break;
  case opcode::rsqtm: each([&](int i) { return std::sqrt(a[i]); }); break;
  case opcode::madm:
    if (enabled != 0) not_simulated("madm, unless its predicate skips it");
    return;
  default: not_simulated("this instruction on reals");
  }
  if (it.operation == opcode::rsqtm && it.test != condition::early_out)
    not_simulated("math.rsqtm with no early out");
  if (it.test == condition::early_out) write_flag(self, it, enabled, enabled);
  write_reals(self, it, enabled, result);
}

} // namespace pyjm::simulator
