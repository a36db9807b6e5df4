// One decoded Xe-HPC instruction.
#pragma once

#include "types.hpp"

#include <array>
#include <string>

namespace pyjm::simulator {

// Every instruction that the simulator has: its name here, and in the disassembler's listing.
// clang-format off
#define PYJM_OPCODES(X)                                                                            \
  X(mov, "mov") X(sel, "sel") X(csel, "csel") X(cmp, "cmp")                                        \
  X(add, "add") X(add3, "add3") X(addc, "addc") X(avg, "avg") X(dp4a, "dp4a")                      \
  X(mul, "mul") X(mad, "mad") X(mach, "mach") X(macl, "macl")                                      \
  X(bit_and, "and") X(bit_or, "or") X(bit_xor, "xor") X(bit_not, "not") X(bfn, "bfn")              \
  X(shl, "shl") X(shr, "shr") X(asr, "asr") X(rol, "rol") X(ror, "ror")                            \
  X(lzd, "lzd") X(fbl, "fbl") X(cbit, "cbit") X(bfrev, "bfrev")                                    \
  X(rndd, "rndd") X(rndu, "rndu") X(rnde, "rnde") X(rndz, "rndz")                                  \
  X(inv, "math.inv") X(log, "math.log") X(exp, "math.exp") X(sqt, "math.sqt")                      \
  X(rsqt, "math.rsqt") X(sin, "math.sin") X(cos, "math.cos")                                       \
  X(invm, "math.invm") X(rsqtm, "math.rsqtm") X(madm, "madm")                                      \
  X(dpas, "dpas")                                                                                  \
  X(jmpi, "jmpi") X(go_to, "goto") X(join, "join") X(call, "call") X(calla, "calla") X(ret, "ret") \
  X(send_global, "send.ugm") X(send_local, "send.slm") X(send_spill, "send.dc0")                   \
  X(send_gateway, "send.gtwy") X(wait_barrier, "sync.bar") X(nop, "nop")
// clang-format on

enum class opcode : std::uint8_t {
#define PYJM_ENUMERATOR(name, text) name,
  PYJM_OPCODES(PYJM_ENUMERATOR)
#undef PYJM_ENUMERATOR
      lacking
};

inline constexpr std::array opcode_names{
#define PYJM_NAME(name, text) text,
    PYJM_OPCODES(PYJM_NAME)
#undef PYJM_NAME
};

constexpr int register_bytes = 64;
constexpr int most_lanes = 32;
constexpr std::uint64_t section_spacing = 1 << 24; // between the addresses of sections of code

// All of a thread's registers lie in one array of bytes, so that every operand is read alike.
namespace register_file {
constexpr int general = 0;
constexpr int accumulators = general + 256 * register_bytes;
constexpr int flags = accumulators + 8 * register_bytes; // f0 to f3, of 32 bits each
constexpr int addresses = flags + register_bytes;
constexpr int control = addresses + register_bytes;
constexpr int state = control + register_bytes;
constexpr int channel_enable = state + register_bytes;
constexpr int end = channel_enable + register_bytes;
} // namespace register_file

struct operand {
  enum class kind : std::uint8_t { null, immediate, direct, indirect };
  kind is = kind::null;
  type element = type::ud;
  bool negate = false;
  bool absolute = false;
  bool invert = false;
  // Lane i takes element (i / width) * vertical + (i % width) * horizontal. If `vertical` is
  // negative, each row starts where another slot of the address register says.
  int vertical = 0, width = 1, horizontal = 0;
  int step = -1;          // the elements between neighbouring lanes, if that is the same for all
  int offset = 0;         // into the register file; if indirect, from the address
  int address_slot = 0;   // of a0, if indirect
  std::uint64_t bits = 0; // an immediate, or a label's address

  bool is_plain() const { return !negate && !absolute && !invert; }
};

enum class predicate : std::uint8_t { none, per_lane };
enum class condition : std::uint8_t { none, eq, ne, lt, le, gt, ge, overflow, early_out };

struct instruction {
  opcode operation = opcode::lacking;
  int lanes = 1;
  int first_channel = 0; // M16 means that lane 0 uses bit 16 of the mask and of the flag
  bool ignores_mask = false;
  predicate guard = predicate::none;
  bool guard_inverted = false;
  condition test = condition::none;
  int flag_register = 0;
  int flag_shift = 0; // of lane 0's bit
  bool saturate = false;
  bool ends_thread = false;
  int function = 0; // bfn's truth table, dpas's rows, or the registers of data that a send takes
  operand destination;
  std::array<operand, 4> sources;
  int source_count = 0;

  std::uint64_t address = 0;
  std::array<std::size_t, 2> targets{}; // a branch's JIP and UIP, as indices of instructions
  std::string text;
  std::string lack; // why its operation is `lacking`
};

} // namespace pyjm::simulator
