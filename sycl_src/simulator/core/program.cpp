// Reads one record from each line. pyjm/_simulator/program_text.py describes them.
#include "program.hpp"

#include "fault.hpp"

#include <iomanip>
#include <utility>

namespace pyjm::simulator {
namespace {

template <typename T> T next(std::istream &record) {
  T value{};
  record >> value;
  return value;
}

std::string next_word(std::istream &record) {
  std::string word;
  record >> std::quoted(word);
  return word;
}

// The enumerator whose name comes next.
template <typename Enum, std::size_t Count>
Enum next_of(std::istream &record, const std::array<const char *, Count> &names, const char *what) {
  const std::string word = next_word(record);
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) not_simulated(std::string(what) + ' ' + word);
  return static_cast<Enum>(found - names.begin());
}

constexpr std::array type_names{"ub", "b", "uw", "w",  "ud",   "d", "uq", "q",
                                "uv", "v", "hf", "bf", "tf32", "f", "df", "vf"};
constexpr std::array predicate_names{"none", "per_lane"};
constexpr std::array condition_names{"none", "eq", "ne", "lt", "le", "gt", "ge", "ov", "eo"};

struct register_group {
  const char *name;
  int begin, bytes_each, end;
};

const register_group &group_named(const std::string &name) {
  namespace file = register_file;
  static constexpr std::array<register_group, 7> groups{{
      {"r", file::general, register_bytes, file::accumulators},
      {"acc", file::accumulators, register_bytes, file::flags},
      {"f", file::flags, 4, file::flags + 16},
      {"a", file::addresses, register_bytes, file::control},
      {"cr", file::control, register_bytes, file::control + 4},
      {"sr", file::state, register_bytes, file::state + 16},
      {"ce", file::channel_enable, register_bytes, file::channel_enable + 4},
  }};
  for (const register_group &group : groups)
    if (name == group.name) return group;
  not_simulated("the register " + name);
}

int uniform_step(const operand &it, int lanes) {
  if (it.vertical < 0) return -1;
  if (lanes <= it.width || it.vertical == it.width * it.horizontal) return it.horizontal;
  return it.width == 1 ? it.vertical : -1;
}

operand next_operand(std::istream &record, int lanes) {
  operand it;
  const std::string place = next_word(record);
  it.element = next_of<type>(record, type_names, "the type");
  if (place == "null") return it;
  if (place == "immediate") {
    it.is = operand::kind::immediate;
    record >> it.bits;
    return it;
  }
  int number = 0, within = 0;
  record >> number >> within >> it.vertical >> it.width >> it.horizontal >> it.negate >>
      it.absolute >> it.invert;
  if (it.width < 1) not_simulated("a region of width 0");
  it.step = uniform_step(it, lanes);
  if (place == "indirect") {
    it.is = operand::kind::indirect;
    it.address_slot = number;
    it.offset = within;
    return it;
  }
  const register_group &group = group_named(place);
  it.is = operand::kind::direct;
  it.offset = group.begin + number * group.bytes_each + within * size_of(it.element);
  const int last =
      (lanes - 1) / it.width * it.vertical + (std::min(lanes, it.width) - 1) * it.horizontal;
  if (it.offset + (last + 1) * size_of(it.element) > group.end)
    not_simulated("that part of the register " + place);
  return it;
}

void read_fields(std::istream &record, instruction &it) {
  it.operation = next_of<opcode>(record, opcode_names, "the instruction");
  record >> it.function >> it.lanes >> it.first_channel >> it.ignores_mask;
  it.guard = next_of<predicate>(record, predicate_names, "the predicate");
  record >> it.guard_inverted;
  it.test = next_of<condition>(record, condition_names, "the condition");
  record >> it.flag_register;
  it.flag_shift = 16 * next<int>(record) | it.first_channel;
  record >> it.saturate >> it.ends_thread;
  if (it.lanes + it.first_channel > most_lanes || it.flag_register > 3)
    not_simulated("that many lanes or flags");
  record >> it.source_count;
  it.destination = next_operand(record, it.lanes);
  for (int i = 0; i < it.source_count; ++i) it.sources.at(i) = next_operand(record, it.lanes);
}

// One that the simulator lacks is an error only if it is executed.
instruction next_instruction(std::istream &record) {
  instruction it;
  record >> it.address;
  it.text = next_word(record);
  try {
    read_fields(record, it);
  } catch (const fault &lack) {
    it.operation = opcode::lacking;
    it.lack = lack.what();
  }
  return it;
}

kernel_code next_kernel(std::istream &record, const program &owner) {
  kernel_code it;
  it.name = next_word(record);
  it.entry = owner.index_of(next<std::uint64_t>(record));
  record >> it.simd_size >> it.registers >> it.required_sub_group_size;
  for (auto &size : it.required_group_size) record >> size;
  for (auto &dimension : it.walk_order) record >> dimension;
  record >> it.arguments >> it.local_bytes >> it.scratch_bytes[0] >> it.scratch_bytes[1] >>
      it.private_bytes >> it.local_id_bytes >> it.payload_start;
  it.payload.resize(next<std::size_t>(record));
  for (payload_field &field : it.payload)
    record >> field.kind >> field.offset >> field.size >> field.argument >> field.source_offset;
  return it;
}

bool has_labels(opcode operation) {
  return operation == opcode::jmpi || operation == opcode::go_to || operation == opcode::join;
}

} // namespace

program::program(std::istream &records) {
  symbols["absolute"] = {};
  for (std::string line; std::getline(records, line);) {
    std::istringstream record(line);
    const std::string kind = next_word(record);
    if (kind == "instruction") {
      code.push_back(next_instruction(record));
    } else if (kind == "kernel") {
      kernels.push_back(next_kernel(record, *this));
    } else if (kind == "data") {
      read_data(record);
    } else if (kind == "symbol") {
      symbol &it = symbols[next_word(record)];
      it.address = symbols.at(next_word(record)).address;
      it.address += next<std::uint64_t>(record);
      record >> it.size;
    } else if (kind == "relocation") {
      read_relocation(record);
    } else {
      record.setstate(std::ios::failbit);
    }
    if (record.fail())
      throw std::runtime_error("the simulator cannot read: " + line.substr(0, 200));
  }
  resolve_labels();
}

std::size_t program::index_of(std::uint64_t address) const {
  const auto found = std::partition_point(
      code.begin(), code.end(), [&](const instruction &it) { return it.address < address; });
  if (found == code.end() || found->address != address)
    throw fault("there is no instruction at " + hexadecimal(address));
  return found - code.begin();
}

void program::read_data(std::istream &record) {
  const std::string name = next_word(record);
  const auto size = next<std::size_t>(record);
  const std::string digits = next_word(record);
  const owned_memory &memory = data_.emplace_back(size);
  std::memset(memory->data(), 0, size);
  for (std::size_t i = 0; i < std::min(size, digits.size() / 2); ++i)
    memory->data()[i] = std::stoi(digits.substr(2 * i, 2), nullptr, 16);
  symbols[name] = {memory->begin(), size};
}

void program::read_relocation(std::istream &record) {
  const std::string section = next_word(record);
  const auto place = next<std::uint64_t>(record);
  const std::string part = next_word(record);
  std::uint64_t value = symbols.at(next_word(record)).address;
  value += next<std::int64_t>(record);
  if (part != "whole") value = static_cast<std::uint32_t>(part == "high" ? value >> 32 : value);
  if (section == "absolute") {
    for (operand &source : code[index_of(place)].sources)
      if (source.is == operand::kind::immediate) source.bits = value;
    return;
  }
  const symbol &data = symbols.at(section);
  const std::size_t bytes = part == "whole" ? 8 : 4;
  if (place + bytes > data.size) throw std::runtime_error("a relocation lies outside " + section);
  std::memcpy(reinterpret_cast<void *>(data.address + place), &value, bytes);
}

void program::resolve_labels() {
  for (instruction &it : code) {
    if (!has_labels(it.operation)) continue;
    for (std::size_t i = 0; i < it.targets.size(); ++i)
      if (it.sources[i].is == operand::kind::immediate)
        it.targets[i] = index_of(it.sources[i].bits);
  }
}

} // namespace pyjm::simulator
