// Compares an instruction with its twin on the CPU at hand, before any product relies on it.
#pragma once

#include <matmul/vector/instructions.hpp>

namespace pyjm::kernels::x86 {

// The sums of a chain of `count` mads, whose packed words of A and B alternate in `operands`.
template <typename Instruction, typename Types>
PYJM_INLINE words chain_of_mads(const std::uint32_t *operands, index count) {
  vector<typename Instruction::sum> sums = 0;
  PYJM_ROLLED
  for (index step = 0; step < count; ++step, operands += 2 * lanes) {
    PYJM_UNROLLED
    for (index part = 0; part < Instruction::parts; ++part)
      sums = Instruction::mad(
          sums, Instruction::template part<typename Types::a>(load<std::uint32_t>(operands), part),
          Instruction::template part<typename Types::b>(load<std::uint32_t>(operands + lanes),
                                                        part));
  }
  return same_bits<words>(sums);
}

// Writes the instruction's sums, and then its twin's.
template <typename Tuning, typename Types>
PYJM_INLINE void run_beside_twin(const std::uint32_t *operands, index count, std::uint32_t *sums) {
  store(sums, chain_of_mads<typename Tuning::instruction, Types>(operands, count));
  store(sums + lanes, chain_of_mads<typename Tuning::twin, Types>(operands, count));
}

} // namespace pyjm::kernels::x86
