// What the kernels of the vector route share: their arguments, and the loop over blocks.
//
// A `Tuning` is a struct with these members:
//
//   instruction   one of instructions.hpp, and `twin`, the same one in plain C++
//   rows, vectors the register block: so many rows of the result, each of so many vectors
//   pass_words    the words of K that a pass of the main loop takes, in a dense product
//   a_stride      the words between two runs of a staged row of A, in a dense product
#pragma once

#include <matmul/vector/epilogue.hpp>
#include <matmul/vector/staging.hpp>

#include <sycl/atomic_ref.hpp>

namespace pyjm::kernels::x86 {

// Each worker has `worker_bytes` of scratch memory: for A first, then for B, then for the sums.
struct plan {
  index worker_bytes, b_offset, sums_offset;
  index chunk_words; // how much of K is staged at a time
  index staged_rows; // how many rows of A are
  index a_stride;    // in words
  index sums_stride; // between rows, in a skinny product
  index a_is_packed;
};

// Both start at 0. The workers' scratch memory follows, from the next cache line on.
struct progress {
  index blocks_taken;
  index saw_tiny_value; // then the result is void, and the host repeats the product with FMA
};

// What changes between two calls with the same shapes. The host prepares the rest only once.
struct addresses {
  const void *a, *b, *scales, *bias, *mask;
  void *out;
  progress *scratch;
};

struct worker_memory {
  std::uint32_t *a, *b;
  void *sums;
  // The rows that a skinny product left staged, over all of K. The next block may need the same.
  const void *staged_a = nullptr;
  index staged_a_rows = 0, staged_a_depth = 0;
};

PYJM_INLINE worker_memory memory_of_this_worker(const plan &layout, const progress *scratch) {
  const index first = divide_up(reinterpret_cast<index>(scratch + 1), cache_line) * cache_line;
  auto *own = reinterpret_cast<std::byte *>(first) +
              this_item().get_group_linear_id() * layout.worker_bytes;
  return {reinterpret_cast<std::uint32_t *>(own),
          reinterpret_cast<std::uint32_t *>(own + layout.b_offset), own + layout.sums_offset};
}

template <typename T, typename Address> PYJM_INLINE void place(batched_view<T> &view, Address at) {
  view.first.base = static_cast<T *>(at);
}

// There is a worker for each core, and each takes blocks until none is left, which evens out
// ragged batches and masks. `Method` computes a block.
template <template <typename, typename> class Method, typename Tuning, typename Types>
PYJM_INLINE void multiply(product<Types> p, const plan &layout, const addresses &memory) {
  constexpr index registers = lanes == 8 ? 16 : 32;
  static_assert(Tuning::rows > 0 && Tuning::vectors > 0, "a register block cannot be empty");
  static_assert(
      (Tuning::rows + 1) * Tuning::vectors + 2 <= registers,
      "the accumulators, a row of B, a word of A and a product must fit in the registers");
  static_assert(std::is_integral_v<typename Tuning::instruction::sum> ==
                    std::is_integral_v<typename Types::sum>,
                "integers need an integer instruction, and reals a real one");
  using counter = sycl::atomic_ref<index, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                   sycl::access::address_space::global_space>;
  place(p.a, memory.a);
  place(p.b, memory.b);
  place(p.scales, memory.scales);
  place(p.bias, memory.bias);
  place(p.mask, memory.mask);
  place(p.out, memory.out);
  const counter taken(memory.scratch->blocks_taken);
  const index count = block_count(p);
  worker_memory own = memory_of_this_worker(layout, memory.scratch);
  for (index number = taken.fetch_add(1); number < count; number = taken.fetch_add(1)) {
    const block at = locate_block(p, number);
    if (at.rows <= 0) continue;
    watch_for<typename Tuning::instruction> watch;
    Method<Tuning, Types>::run(p, at, layout, own, watch);
    if (watch.saw_any()) {
      counter(memory.scratch->saw_tiny_value).store(1);
      taken.store(count); // no worker need start another block
    }
  }
}

} // namespace pyjm::kernels::x86
