// A module that is ready to run: its code, its kernels and its data.
#pragma once

#include "instruction.hpp"
#include "memory.hpp"

#include <istream>
#include <map>

namespace pyjm::simulator {

// One value that the launcher puts where the kernel's prologue will load it from.
struct payload_field {
  std::string kind; // .ze_info's arg_type, or "local_pointer" for an argument in local memory
  std::size_t offset = 0, size = 0;
  std::size_t argument = 0;
  std::size_t source_offset = 0; // into the argument; for a local pointer, its alignment
};

struct kernel_code {
  std::string name;
  std::size_t entry = 0; // the index of its first instruction
  int simd_size = 0;
  int registers = 0;
  int required_sub_group_size = 0;
  std::array<std::uint32_t, 3> required_group_size{};
  std::array<int, 3> walk_order{}; // the dimensions, the one that varies fastest among lanes first
  std::size_t arguments = 0;
  std::size_t local_bytes = 0;
  std::array<std::size_t, 2> scratch_bytes{}; // for each thread, in two slots
  std::size_t private_bytes = 0;              // for each thread, in global memory
  std::size_t local_id_bytes = 0;             // for each thread
  std::size_t payload_start = 0; // after the implicit arguments, if it has room for them
  std::vector<payload_field> payload;
};

struct symbol {
  std::uint64_t address = 0;
  std::size_t size = 0;
};

class program {
public:
  // From the records that pyjm/_simulator/program_text.py writes.
  explicit program(std::istream &records);

  // Throws a fault if no instruction starts there.
  std::size_t index_of(std::uint64_t address) const;

  std::vector<instruction> code; // in the order of their addresses
  std::vector<kernel_code> kernels;
  std::map<std::string, symbol> symbols; // sections are symbols too

private:
  void read_data(std::istream &record);
  void read_relocation(std::istream &record);
  void resolve_labels();

  std::vector<owned_memory> data_;
};

} // namespace pyjm::simulator
