// A SPIR-V module on the host, as far as instrument.hpp has to read and change one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pyjm::detail::spirv {

using id = std::uint32_t; // never 0

enum class op : std::uint16_t {
  name = 5,
  line = 8,
  extended_instruction = 12,
  entry_point = 15,
  capability = 17,
  type_integer = 21,
  type_vector = 23,
  type_pointer = 32,
  type_function = 33,
  constant = 43,
  constant_composite = 44,
  constant_composite_expression = 51,
  constant_expression = 52,
  function = 54,
  function_parameter = 55,
  function_call = 57,
  variable = 59,
  load = 61,
  store = 62,
  pointer_offset = 67,
  decorate = 71,
  extract = 81,
  convert = 113,
  pointer_to_integer = 117,
  bitcast = 124,
  add = 128,
  multiply = 132,
  modulo = 137,
  shift_right = 194,
  control_barrier = 224,
  memory_barrier = 225,
  atomic_load = 227,
  atomic_store = 228,
  atomic_exchange = 229,
  label = 248,
  group_wait_events = 260,
  group_all = 261,
  group_signed_max = 271,
  function_pointer = 5600,
  assembly_call = 5611,
  barrier_wait = 6143,
};

// Their third operand is the scope.
inline bool is_collective(op opcode) {
  return opcode >= op::group_all && opcode <= op::group_signed_max;
}

inline constexpr std::uint32_t local_storage = 4;
inline constexpr std::uint32_t work_group_scope = 2, sub_group_scope = 3;
inline constexpr std::uint32_t local_fence = 0x110; // sequentially consistent, on local memory
inline constexpr std::uint32_t volatile_access = 1, aligned_access = 2;
inline constexpr std::uint32_t sub_group_id = 40; // a built-in variable

struct instruction {
  op opcode;
  std::vector<std::uint32_t> operands;
};

template <typename Code> auto find(Code &code, op opcode) {
  return std::find_if(code.begin(), code.end(),
                      [=](const instruction &each) { return each.opcode == opcode; });
}

class module {
public:
  std::vector<instruction> globals; // all that precedes the functions
  std::vector<std::pair<id, std::vector<instruction>>> functions;

  explicit module(const std::vector<std::uint32_t> &words) {
    if (words.size() < header_words) throw std::invalid_argument("a SPIR-V module has no header");
    header_.assign(words.begin(), words.begin() + header_words);
    for (auto at = words.begin() + header_words; at != words.end(); at += *at >> 16) {
      const std::ptrdiff_t length = *at >> 16;
      if (length == 0 || length > words.end() - at)
        throw std::invalid_argument("a SPIR-V module is cut short");
      const instruction each{static_cast<op>(*at & 0xFFFF), {at + 1, at + length}};
      if (each.opcode == op::function) functions.push_back({each.operands.at(1), {}});
      (functions.empty() ? globals : functions.back().second).push_back(each);
    }
  }

  std::vector<std::uint32_t> words() const {
    std::vector<std::uint32_t> all = header_;
    const auto write = [&](const std::vector<instruction> &code) {
      for (const auto &[opcode, operands] : code) {
        all.push_back((operands.size() + 1) << 16 | static_cast<std::uint32_t>(opcode));
        all.insert(all.end(), operands.begin(), operands.end());
      }
    };
    write(globals);
    for (const auto &[function, body] : functions) write(body);
    return all;
  }

  // This and `built_in` return 0 if there is none.
  id named(const std::string &name) const {
    for (const auto &[opcode, operands] : globals)
      if (opcode == op::name && text_at(operands, 1) == name) return operands[0];
    return 0;
  }

  id built_in(std::uint32_t which) const {
    constexpr std::uint32_t decoration = 11;
    for (const auto &[opcode, operands] : globals)
      if (opcode == op::decorate && operands[1] == decoration && operands[2] == which)
        return operands[0];
    return 0;
  }

  // The low word of a constant.
  std::optional<std::uint32_t> value_of(id constant) const {
    for (const auto &[opcode, operands] : globals)
      if (opcode == op::constant && operands[1] == constant) return operands[2];
    return std::nullopt;
  }

  std::map<id, std::string> entry_points() const {
    std::map<id, std::string> found;
    for (const auto &[opcode, operands] : globals)
      if (opcode == op::entry_point) found[operands[1]] = text_at(operands, 2);
    return found;
  }

  std::vector<instruction> &body_of(id function) {
    for (auto &[each, body] : functions)
      if (each == function) return body;
    throw std::invalid_argument("a SPIR-V module lacks one of its functions");
  }

  // The functions that a function calls, itself included, and all that they name. A number that is
  // written into an instruction can pass for a name, so this may find too much, but never too
  // little.
  std::set<id> reached_from(id entry) const {
    std::set<id> reached{entry}, visited;
    for (std::size_t known = 0; known != reached.size();) {
      known = reached.size();
      for (const auto &[function, body] : functions)
        if (reached.count(function) != 0 && visited.insert(function).second)
          for (const instruction &each : body) add_names(each, reached);
      for (const instruction &each : globals)
        if (is_made_of_names(each.opcode) && reached.count(each.operands[1]) != 0)
          add_names(each, reached);
    }
    return reached;
  }

  // Some compilers make an entry point that only passes its parameters on to the kernel's own
  // function, and drivers then drop the entry point. This returns the function that will run.
  id kernel_of(id entry) {
    std::vector<std::uint32_t> parameters, call;
    for (const auto &[opcode, operands] : body_of(entry)) {
      if (opcode == op::function_parameter) parameters.push_back(operands[1]);
      else if (opcode == op::function_call && call.empty()) call = operands;
      else if (opcode != op::function && !operands.empty() && opcode != op::label &&
               opcode != op::line)
        return entry;
    }
    const bool forwards = !call.empty() && std::equal(call.begin() + 3, call.end(),
                                                      parameters.begin(), parameters.end());
    return forwards && calls_of(call[2]).size() == 1 ? call[2] : entry;
  }

  id new_id() { return header_[id_bound_word]++; }

  id integer(std::uint32_t bits) { return declare(op::type_integer, 0, {bits, 0}); }

  id vector(std::uint32_t bits, std::uint32_t length) {
    constexpr std::uint32_t long_vectors = 7;
    const bool is_declared =
        std::any_of(globals.begin(), globals.end(), [](const instruction &each) {
          return each.opcode == op::capability && each.operands[0] == long_vectors;
        });
    if (!is_declared) globals.insert(globals.begin(), {op::capability, {long_vectors}});
    return declare(op::type_vector, 0, {integer(bits), length});
  }

  id local_pointer_to(id type) { return declare(op::type_pointer, 0, {local_storage, type}); }

  id constant(std::uint32_t bits, std::uint64_t value) {
    std::vector<std::uint32_t> operands{integer(bits), static_cast<std::uint32_t>(value)};
    if (bits == 64) operands.push_back(value >> 32);
    return declare(op::constant, 1, operands);
  }

  // `kernel` comes from `kernel_of`. An entry point that calls it passes the new parameter on.
  id append_parameter(id kernel, id type) {
    for (const auto &[caller, index] : calls_of(kernel)) {
      const id passed = declare_parameter(caller, type);
      body_of(caller)[index + 1].operands.push_back(passed); // the parameter has moved it by one
    }
    return declare_parameter(kernel, type);
  }

private:
  static constexpr std::ptrdiff_t header_words = 5, id_bound_word = 3;

  id declare_parameter(id function, id type) {
    std::vector<instruction> &body = body_of(function);
    id &function_type = body.front().operands.at(3);
    std::vector<std::uint32_t> types;
    for (const auto &[opcode, operands] : globals)
      if (opcode == op::type_function && operands[0] == function_type)
        types.assign(operands.begin() + 1, operands.end());
    types.push_back(type);
    function_type = declare(op::type_function, 0, types);
    const id parameter = new_id();
    const auto last = std::find_if(body.rbegin(), body.rend(), [](const instruction &each) {
      return each.opcode == op::function_parameter || each.opcode == op::function;
    });
    body.insert(last.base(), {op::function_parameter, {type, parameter}});
    return parameter;
  }

  static std::string text_at(const std::vector<std::uint32_t> &operands, std::size_t first) {
    const std::string bytes(reinterpret_cast<const char *>(operands.data() + first),
                            (operands.size() - first) * sizeof(std::uint32_t));
    return bytes.substr(0, bytes.find('\0'));
  }

  // Each calling function, and the call's index in it.
  std::vector<std::pair<id, std::size_t>> calls_of(id callee) const {
    std::vector<std::pair<id, std::size_t>> calls;
    for (const auto &[function, body] : functions)
      for (std::size_t index = 0; index < body.size(); ++index)
        if (body[index].opcode == op::function_call && body[index].operands[2] == callee)
          calls.emplace_back(function, index);
    return calls;
  }

  static bool is_made_of_names(op opcode) {
    return opcode == op::constant_composite || opcode == op::constant_composite_expression ||
           opcode == op::constant_expression || opcode == op::function_pointer;
  }

  // Leaves out the numbers that are most common: alignments, lines, indices and opcodes.
  static void add_names(const instruction &each, std::set<id> &names) {
    const auto &[opcode, operands] = each;
    std::size_t first = 0, end = operands.size();
    if (opcode == op::line) end = 0;
    if (opcode == op::store) end = 2;
    if (opcode == op::load || opcode == op::extract) end = 3;
    if (opcode == op::constant_expression) first = 3;
    if (opcode == op::extended_instruction) first = 4;
    for (std::size_t index = first; index < end; ++index) names.insert(operands[index]);
  }

  // A type or a constant, which must not be declared twice. Its ID is operand `position`.
  id declare(op opcode, std::ptrdiff_t position, std::vector<std::uint32_t> operands) {
    const auto [entry, is_new] = declared_.insert({{opcode, operands}, 0});
    if (!is_new) return entry->second;
    operands.insert(operands.begin() + position, 0);
    for (const instruction &each : globals) {
      if (each.opcode != opcode) continue;
      operands[position] = each.operands[position];
      if (operands == each.operands) return entry->second = operands[position];
    }
    operands[position] = new_id();
    globals.push_back({opcode, operands});
    return entry->second = operands[position];
  }

  std::vector<std::uint32_t> header_;
  std::map<std::pair<op, std::vector<std::uint32_t>>, id> declared_;
};

} // namespace pyjm::detail::spirv
