// Host code that adds to a SPIR-V module what fills the table of local_table.hpp. It changes only
// the kernels that use that table, which are those with tiles in local memory:
//
// - At its start, such a kernel lists its local arguments and variables. If it has such arguments,
//   it gets one more parameter for their sizes, a `local_sizes`.
// - Each work-group barrier clears the accesses that the table has collected.
// - Each plain store to local memory leaves its address among its sub-group's samples.
#pragma once

#include <pyjm/checks/local_table.hpp>
#include <pyjm/checks/spirv_module.hpp>

#include <cstddef>

namespace pyjm::detail::checks {

class local_memory_instrumenter {
public:
  explicit local_memory_instrumenter(spirv::module &module) : module_(module) {}

  // Returns the names of the kernels that got the parameter.
  std::vector<std::string> run() {
    table_ = module_.named("pyjm_detail_local_table");
    if (table_ == 0) return {};
    find_local_variables();
    std::vector<std::string> with_sizes;
    std::vector<kernel> kernels;
    std::set<id> watched;
    for (const auto &[entry, name] : module_.entry_points()) {
      const std::set<id> reached = module_.reached_from(entry);
      if (reached.count(table_) == 0) continue;
      kernels.push_back(
          {module_.kernel_of(entry), name, reached, synchronises_by_barriers_alone(reached)});
      if (kernels.back().watches_barriers) watched.insert(reached.begin(), reached.end());
    }
    for (auto &[function, body] : module_.functions)
      if (watched.count(function) != 0) watch_barriers_and_stores(body);
    for (const kernel &each : kernels)
      if (add_prologue(each)) with_sizes.push_back(each.name);
    return with_sizes;
  }

private:
  using id = spirv::id;
  using op = spirv::op;
  using code = std::vector<spirv::instruction>;

  static constexpr std::size_t samples_bytes = sizeof(local_table::samples[0]); // of a sub-group

  struct kernel {
    id function;
    std::string name;
    std::set<id> reached; // functions and variables
    bool watches_barriers;
  };

  void find_local_variables() {
    for (const auto &[opcode, operands] : module_.globals) {
      if (opcode == op::type_pointer && operands[1] == spirv::local_storage)
        local_pointer_types_.insert(operands[0]);
      if (opcode == op::variable && operands[2] == spirv::local_storage && operands[1] != table_)
        local_variables_[operands[1]] = operands[0];
    }
    for (const spirv::instruction &each : module_.globals) note_if_local_pointer(each);
    for (const auto &[function, body] : module_.functions)
      for (const spirv::instruction &each : body) note_if_local_pointer(each);
  }

  // An instruction that has a result starts with the result's type.
  bool gives_local_pointer(const spirv::instruction &each) const {
    return each.operands.size() >= 2 && local_pointer_types_.count(each.operands[0]) != 0 &&
           each.opcode != op::type_pointer && each.opcode != op::line;
  }

  void note_if_local_pointer(const spirv::instruction &each) {
    if (gives_local_pointer(each)) local_pointers_.insert(each.operands[1]);
  }

  bool has_scope(id scope, std::uint32_t wanted) const { return module_.value_of(scope) == wanted; }

  // Flags, fences, split barriers and collectives of a work-group may order accesses too. A kernel
  // that has any of them is not searched for races, since a false finding is worse than none.
  bool synchronises_by_barriers_alone(const std::set<id> &reached) const {
    for (const auto &[function, body] : module_.functions) {
      if (reached.count(function) == 0) continue;
      for (const auto &[opcode, operands] : body) {
        switch (opcode) {
        case op::memory_barrier:
        case op::atomic_load:
        case op::atomic_store:
        case op::atomic_exchange:
        case op::group_wait_events:
        case op::barrier_wait:
        case op::assembly_call: return false;
        case op::control_barrier:
          if (!module_.value_of(operands[0]).has_value()) return false;
          break;
        default:
          if (spirv::is_collective(opcode) && has_scope(operands[2], spirv::work_group_scope))
            return false;
        }
      }
    }
    return module_.built_in(spirv::sub_group_id) != 0;
  }

  void watch_barriers_and_stores(code &body) {
    code result;
    for (const spirv::instruction &each : body) {
      result.push_back(each);
      const auto &[opcode, operands] = each;
      if (opcode == op::control_barrier && !has_scope(operands[0], spirv::sub_group_scope)) {
        clear_accesses(result);
      } else if (opcode == op::store && local_pointers_.count(operands[0]) != 0) {
        const bool is_volatile = operands.size() > 2 && (operands[2] & spirv::volatile_access) != 0;
        if (!is_volatile) sample(result, operands[0]);
      }
    }
    body = result;
  }

  // Returns whether the kernel got a parameter.
  bool add_prologue(const kernel &target) {
    code &body = module_.body_of(target.function);
    std::vector<id> parameters;
    for (const spirv::instruction &each : body)
      if (each.opcode == op::function_parameter && gives_local_pointer(each))
        parameters.push_back(each.operands[1]);
    std::map<id, id> variables;
    for (const auto &[variable, type] : local_variables_)
      if (target.reached.count(variable) != 0) variables[variable] = type;

    code prologue;
    const std::size_t regions = parameters.size() + variables.size();
    const bool has_room =
        regions <= local_region_count && parameters.size() <= local_parameter_count;
    local_knowledge knowledge = local_knowledge::none;
    if (has_room) {
      list_regions(prologue, target.function, parameters, variables);
      knowledge =
          target.watches_barriers ? local_knowledge::bounds_and_barriers : local_knowledge::bounds;
    }
    store(prologue, 64, offsetof(local_table, knowledge),
          module_.constant(64, static_cast<std::uint64_t>(knowledge)));
    if (target.watches_barriers) clear_accesses(prologue);

    // A function's variables come first in its first block.
    auto start = spirv::find(body, op::label) + 1;
    for (auto each = start; each != body.end() && each->opcode != op::label; ++each)
      if (each->opcode == op::variable) start = each + 1;
    body.insert(start, prologue.begin(), prologue.end());
    return has_room && !parameters.empty();
  }

  // Every work-item writes the same values, so none has to wait for another.
  void list_regions(code &out, id function, const std::vector<id> &parameters,
                    const std::map<id, id> &variables) {
    std::size_t count = 0;
    const auto list = [&](id begin, id end) {
      const std::size_t offset = offsetof(local_table, regions) + count++ * sizeof(allocation);
      store(out, 64, offset + offsetof(allocation, begin), begin);
      store(out, 64, offset + offsetof(allocation, end), end);
    };
    const id wide = module_.integer(64);
    if (!parameters.empty()) {
      const id sizes =
          module_.append_parameter(function, module_.vector(32, local_parameter_count));
      for (std::uint32_t index = 0; index < parameters.size(); ++index) {
        const id begin = emit(out, op::pointer_to_integer, wide, {parameters[index]});
        const id bytes = emit(out, op::extract, module_.integer(32), {sizes, index});
        list(begin, emit(out, op::add, wide, {begin, emit(out, op::convert, wide, {bytes})}));
      }
    }
    for (const auto &[variable, type] : variables) {
      const id after = emit(out, op::pointer_offset, type, {variable, module_.constant(64, 1)});
      const id begin = emit(out, op::pointer_to_integer, wide, {variable});
      list(begin, emit(out, op::pointer_to_integer, wide, {after}));
    }
    store(out, 64, offsetof(local_table, regions_used), module_.constant(64, count));
  }

  // It ends in a barrier, so that no sub-group notes an access while another is still clearing.
  void clear_accesses(code &out) {
    const id zero = module_.constant(64, 0);
    constexpr std::size_t step = sizeof(std::uint64_t);
    constexpr std::size_t counts_bytes = sizeof(local_table::counts);
    for (std::size_t byte = 0; byte < counts_bytes; byte += step)
      store(out, 64, offsetof(local_table, counts) + byte, zero);
    const id samples = own_samples(out);
    for (std::size_t byte = 0; byte < samples_bytes; byte += step)
      store_at(out, 64, apply(out, op::add, samples, byte), zero);
    const id scope = module_.constant(32, spirv::work_group_scope);
    out.push_back({op::control_barrier, {scope, scope, module_.constant(32, spirv::local_fence)}});
  }

  // A hash of the address picks the sample to replace, so that the samples cover different rows.
  void sample(code &out, id pointer) {
    constexpr std::uint32_t golden_ratio = 0x9E3779B1;
    static_assert(samples_per_sub_group == 1 << 3);
    const id narrow = module_.integer(32);
    const id address = emit(out, op::pointer_to_integer, narrow, {pointer});
    const id hash = apply(out, op::multiply, apply(out, op::shift_right, address, 5), golden_ratio);
    const id slot = apply(out, op::shift_right, hash, 32 - 3);
    const id offset = apply(out, op::multiply, slot, sizeof(std::uint32_t));
    store_at(out, 32, emit(out, op::add, narrow, {own_samples(out), offset}), address);
  }

  // The offset in the table of this sub-group's samples.
  id own_samples(code &out) {
    const id sub_group =
        emit(out, op::load, module_.integer(32), {module_.built_in(spirv::sub_group_id)});
    const id row = apply(out, op::modulo, sub_group, sampled_sub_group_count);
    return apply(out, op::add, apply(out, op::multiply, row, samples_bytes),
                 offsetof(local_table, samples));
  }

  id emit(code &out, op opcode, id type, std::vector<std::uint32_t> operands) {
    const id result = module_.new_id();
    operands.insert(operands.begin(), {type, result});
    out.push_back({opcode, operands});
    return result;
  }

  // In 32 bits.
  id apply(code &out, op opcode, id value, std::uint32_t number) {
    return emit(out, opcode, module_.integer(32), {value, module_.constant(32, number)});
  }

  void store(code &out, std::uint32_t bits, std::size_t offset, id value) {
    store_at(out, bits, module_.constant(32, offset), value);
  }

  void store_at(code &out, std::uint32_t bits, id offset, id value) {
    const id type = module_.local_pointer_to(module_.integer(bits));
    const id index = apply(out, op::shift_right, offset, bits == 64 ? 3 : 2);
    const id place =
        emit(out, op::pointer_offset, type, {emit(out, op::bitcast, type, {table_}), index});
    out.push_back({op::store, {place, value, spirv::aligned_access, bits / 8}});
  }

  spirv::module &module_;
  id table_ = 0;
  std::set<id> local_pointer_types_, local_pointers_;
  std::map<id, id> local_variables_; // with the type of each
};

// Returns the names of the kernels that take a `local_sizes` after their own parameters.
inline std::vector<std::string> instrument_local_memory(std::vector<std::uint32_t> &words) {
  spirv::module module(words);
  std::vector<std::string> with_sizes = local_memory_instrumenter(module).run();
  words = module.words();
  return with_sizes;
}

} // namespace pyjm::detail::checks
