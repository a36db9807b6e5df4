// The memory that the checks share with pyjm.Kernel and `pyjm run`. The host lists its allocations;
// the device counts operations and records violations. Python learns the layout from
// bindings/log_layout.hpp. Every field has 64 bits, because the device copies records by words.
#pragma once

#include <cstdint>

namespace pyjm::detail::checks {

enum class form : std::uint8_t { regular, offset, checked, fallback };

// What all lanes must agree on. `violation::differing` counts these fields.
struct arguments {
  std::int64_t address = 0, stride = 0, layout = 0;
  std::int64_t row_index = 0, col_index = 0, height = 0, width = 0;
  std::int64_t col_stride = 0; // of a fallback form
};

// What is known of a call at compile time. For a mad, `types` are those of A, B, C and D, and
// `depth` is K.
struct signature {
  std::int64_t operation = 0, form = 0;
  std::int64_t types[4]{};
  std::int64_t use = 0, rows = 0, cols = 0, depth = 0;
};

inline constexpr std::int64_t unknown_capacity = -1;
inline constexpr std::int64_t outside_allocations = -2;

// Where a tile lies, if not in one of `log::allocations`.
inline constexpr std::int64_t unlisted = -1;
inline constexpr std::int64_t in_local_memory = -2;
inline constexpr std::int64_t in_scratch = -3; // of a fallback form

// What the checks have learnt of a call, beyond its arguments.
struct circumstances {
  std::int64_t capacity = unknown_capacity; // elements from the pointer to its allocation's end
  std::int64_t allocation = unlisted;       // an index into `log::allocations`
  std::int64_t unset_tiles = 0;             // a bit for each tile that the call reads, in order
  std::int64_t rival_line = 0; // of the call that it races with; 0 for a store of the kernel's own
};

struct violation {
  std::int64_t rules = 0; // the bits of a rule_set
  std::int64_t line = 0;
  std::int64_t lanes = 0;         // the sub-group size
  std::int64_t lanes_present = 0; // fewer, at the end of a work-group
  std::int64_t lanes_calling = 0; // fewer still, in divergent control flow
  std::int64_t lane = 0;          // the one that reports
  circumstances known;
  std::int64_t differing = -1, own_value = 0; // an argument by its index, and that lane's value
  arguments first;                            // lane 0's
};

inline constexpr int file_name_bytes = 256;

struct record {
  violation what;
  signature call;
  char file[file_name_bytes];
};

// Something in a @pyjm.jit kernel for which Python would raise an exception, or warn.
struct python_fault {
  std::uint64_t kind; // 0 if there is none
  std::int64_t line;
  std::int64_t values[8];
};

inline constexpr int python_warning_count = 8;

struct python_faults {
  python_fault error; // the first
  std::uint64_t warned_rules;
  python_fault warnings[python_warning_count]; // each was the first to break one of those
};

// A free entry has `end` 0.
struct allocation {
  std::uint64_t begin, end;
};

inline constexpr int axis_count = 6;

// Where an array's elements lie in its allocation, in bytes. Each list is in descending order of
// stride, and ends at its first 0.
struct array_geometry {
  std::uint64_t element_bytes;           // 0 for flat memory, of which nothing more is known
  std::uint64_t layout;                  // a rules::tile_layout
  std::uint64_t row_strides[axis_count]; // those of all axes but a contiguous one
  // The array is made of runs of elements that lie side by side. Other axes lead from run to run.
  std::uint64_t run_bytes;
  std::uint64_t run_strides[axis_count], run_counts[axis_count];
};

inline constexpr int array_count = 32;
inline constexpr int counter_count = 16;
inline constexpr int record_count = 512;
inline constexpr int allocation_count = 4096;

// On a cache line of its own, so that work-groups seldom contend.
struct counter {
  std::uint64_t operations;
  std::uint64_t padding[7];
};

// To save time, the host writes only up to the last allocation in use. It reads back what precedes
// `keys`, and `records` only if there are any.
struct log {
  counter counters[counter_count];
  python_faults faults;
  std::uint64_t recorded;   // records written
  std::uint64_t overflown;  // the rules broken by violations that found no free record
  std::uint64_t incomplete; // not 0: some memory is missing from `allocations`
  std::uint64_t allocations_used;
  std::uint64_t keys[record_count];
  array_geometry arrays[array_count]; // of the first allocations
  allocation allocations[allocation_count];
  record records[record_count];
};

} // namespace pyjm::detail::checks
