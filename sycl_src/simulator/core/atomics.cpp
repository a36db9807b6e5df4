// Atomics. Work-groups run on several host threads, so these are the host's own.
#include "send.hpp"

namespace pyjm::simulator {
namespace {

using word = std::uint64_t;

word updated(message kind, int bytes, word old, word value, word replacement) {
  const type as_signed = bytes == 8 ? type::q : type::d;
  const type as_real = bytes == 8 ? type::df : type::f;
  const bool is_less_if_signed = truncate_to(as_signed, value) < truncate_to(as_signed, old);
  const double x = real_from_bits(as_real, old), y = real_from_bits(as_real, value);
  switch (kind) {
  case message::atomic_increment: return old + 1;
  case message::atomic_decrement: return old - 1;
  case message::atomic_exchange: return value;
  case message::atomic_add: return old + value;
  case message::atomic_subtract: return old - value;
  case message::atomic_compare_exchange: return old == value ? replacement : old;
  case message::atomic_signed_min: return is_less_if_signed ? value : old;
  case message::atomic_signed_max: return is_less_if_signed ? old : value;
  case message::atomic_unsigned_min: return std::min(old, value);
  case message::atomic_unsigned_max: return std::max(old, value);
  case message::atomic_real_add: return bits_of_real(as_real, x + y);
  case message::atomic_real_min: return bits_of_real(as_real, std::fmin(x, y));
  case message::atomic_real_max: return bits_of_real(as_real, std::fmax(x, y));
  case message::atomic_and: return old & value;
  case message::atomic_or: return old | value;
  default: return old ^ value;
  }
}

template <typename Unsigned>
word apply(message kind, std::uint8_t *place, word first, word second) {
  // NOLINTNEXTLINE(misc-const-correctness): the built-in below writes through it
  auto *cell = reinterpret_cast<Unsigned *>(place);
  Unsigned old = __atomic_load_n(cell, __ATOMIC_SEQ_CST);
  for (;;) {
    const auto wanted = static_cast<Unsigned>(
        updated(kind, sizeof(Unsigned), old, static_cast<Unsigned>(first), second));
    if (__atomic_compare_exchange_n(cell, &old, wanted, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      return old;
  }
}

} // namespace

word apply_atomic(message kind, std::uint8_t *place, int bytes, word first, word second) {
  switch (bytes) {
  case 4: return apply<std::uint32_t>(kind, place, first, second);
  case 8: return apply<std::uint64_t>(kind, place, first, second);
  default: not_simulated("atomics on fewer than 4 bytes");
  }
}

} // namespace pyjm::simulator
