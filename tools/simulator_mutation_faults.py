"""The faults that tools/simulator_mutation.py plants, each in one source of the simulator."""

from mutation_faults import Fault


def _in(source: str, *faults: tuple[str, str, str, str]) -> list[Fault]:
    """A fault's suspect is a word in the name of the test to try first."""
    from_headers = f"../../simulator/core/{source}"
    return [Fault(name, from_headers, old, new, suspect) for name, old, new, suspect in faults]


_WRITE = "write_integers(self, it, enabled, result);"

# fmt: off
FAULTS = [
    *_in(
        "integer.cpp",
        ("accumulators-share-wide-lanes", _WRITE,
         "if (it.destination.offset >= register_file::accumulators + 2 * register_bytes && "
         "it.destination.offset < register_file::flags) "
         "std::copy_n(result.begin(), lanes, self.wide_accumulator.begin());" + _WRITE,
         "arithmetic"),
        ("shift-counts-have-5-bits", "count_mask = shift_bits - 1;", "count_mask = 31;",
         "arithmetic"),
        ("addc-never-carries", "carries.set(i, result[i] >> 32);", "carries.set(i, 0);",
         "arithmetic"),
        ("average-rounds-down", "(x + y + 1) >> 1", "(x + y) >> 1", "arithmetic"),
    ),
    *_in(
        "real.cpp",
        ("mad-is-not-fused", "std::fma(b[i], c[i], a[i])", "b[i] * c[i] + a[i]", "arithmetic"),
        ("ties-round-away", "round_half_to_even(a[i])", "std::round(a[i])", "arithmetic"),
    ),
    *_in(
        "moves.cpp",
        ("real-moves-quieten-nans", "return source.element == it.destination.element &&",
         "return !is_real(source.element) && source.element == it.destination.element &&",
         "arithmetic"),
        ("minimum-prefers-nan", "return std::isnan(right[i]);", "return std::isnan(left[i]);",
         "arithmetic"),
        ("idle-lanes-write-flags", "write_flag(self, it, enabled, holds);",
         "write_flag(self, it, first_lanes(it.lanes), holds);", "arithmetic"),
    ),
    *_in(
        "thread.cpp",
        ("rounding-mode-ignored", "rounding.follow(control);", "", "arithmetic"),
        ("upper-lanes-use-lower-mask", "self.active >> it.first_channel & all", "self.active & all",
         "programs"),
        ("barrier-never-waits", "self.state = thread::status::at_barrier;", "{}", "cooperation"),
    ),
    *_in(
        "branches.cpp",
        ("loop-keeps-finished-lanes", "leave_waiting(self, self.active & ~taking, self.next); "
         "self.next = target;", "self.next = target;", "programs"),
    ),
    *_in(
        "send.cpp",
        ("local-bit-28-kept", "address & ~not_null_bit", "address", "programs"),
        ("vector-components-reversed", "registers + i * component_step",
         "registers + (it.is_transposed() ? i : length - 1 - i) * component_step", "programs"),
        ("spills-overlap", "32 * it.field(0, 11)", "16 * it.field(0, 11)", "programs"),
    ),
    *_in(
        "atomics.cpp",
        ("signed-minimum-is-unsigned", "return is_less_if_signed ? value : old;",
         "return std::min(old, value);", "cooperation"),
        ("exchange-never-compares", "old == value ? replacement : old", "replacement",
         "cooperation"),
    ),
    *_in(
        "payload.cpp",
        ("functions-see-wrong-group-count", "it.group_count = request_.group_count;",
         "it.group_count = request_.group_size;", "programs"),
    ),
    *_in(
        "printf.cpp",
        ("printf-widens-with-noise", "truncate_to(stored, bits)", "bits", "programs"),
    ),
    *_in(
        "dpas.cpp",
        ("dpas-reverses-b", "+ k % per_word]", "+ (per_word - 1 - k % per_word)]", "oracle"),
        ("dpas-loses-negative-zero", "std::copy_n(&sums[m * columns], columns, row.begin());",
         "for (int n = 0; n < columns; ++n) row[n] = sums[m * columns + n] + 0;", "oracle"),
    ),
    *_in(
        "block_2d.cpp",
        ("vnni-reversed", "+ row % rows_per_word;", "+ (rows_per_word - 1 - row % rows_per_word);",
         "oracle"),
    ),
]
# fmt: on
