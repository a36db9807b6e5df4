"""What all generated kernels share: their form, their inputs, and how their results are compared.

A kernel reads `IN(type, column)`, and has a row of results for each expression that it checks.
"""

from dataclasses import dataclass, field

import numpy as np

ITEMS = 480  # work-items in every launch
COLUMNS = 3  # inputs of each type for each work-item
ROW_BYTES = 8 * ITEMS

INTEGERS = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
REALS = ("f16", "f32", "f64")
TYPES = INTEGERS + REALS

PRELUDE = f"""
#include <entry.hpp>
#include <sycl/sycl.hpp>
using i8 = std::int8_t; using i16 = std::int16_t; using i32 = std::int32_t;
using u8 = std::uint8_t; using u16 = std::uint16_t; using u32 = std::uint32_t;
using i64 = std::int64_t; using u64 = std::uint64_t;
using f16 = sycl::half; using f32 = float; using f64 = double;
using sycl::access::address_space;
namespace oneapi = sycl::ext::oneapi;

#define NOINLINE __attribute__((noinline))
#define INPUTS(T, column) ((const T *)(inputs + (table_of_##T * {COLUMNS} + column) * {ROW_BYTES}))
#define IN(T, column) INPUTS(T, column)[id]
#define ROW(T, row) ((T *)(results + row * {ROW_BYTES}))
enum {{ {", ".join(f"table_of_{name}" for name in TYPES)} }};

// A divisor for which division is defined.
template <typename T> T divisor(T x) {{ return x == 0 || (T(-1) < 0 && x == T(-1)) ? T(3) : x; }}
"""


def dtype_of(name):
    return np.dtype(f"{name[0]}{bits_of(name) // 8}")


def bits_of(name):
    return int(name[1:])


def wrapping(name):
    """The type in which arithmetic on `name` wraps, and is not promoted to a signed one."""
    return "u64" if bits_of(name) == 64 else "u32"


@dataclass(frozen=True)
class Row:
    type: str
    label: str
    ulps: int = 0  # by which the two devices may differ


@dataclass
class Kernel:
    name: str
    sub_group_size: int = 16
    global_range: tuple = (ITEMS,)
    local_range: tuple = (80,)
    gpu_options: str = ""
    functions: list = field(default_factory=list)
    statements: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def do(self, *statements):
        self.statements += statements

    def new_row(self, type, label, ulps=0):
        """A pointer to its first element. Rows start as zeros."""
        self.rows.append(Row(type, label, ulps))
        return f"ROW({type}, {len(self.rows) - 1})"

    def check(self, type, expression, ulps=0):
        self.do(f"{self.new_row(type, expression, ulps)}[id] = {type}({expression});")

    def text(self):
        dimensions = len(self.global_range)
        return "\n".join(
            [
                *self.functions,
                f'extern "C" PYJM_PROPERTY(nd_range_kernel<{dimensions}>)',
                f"PYJM_PROPERTY(sub_group_size<{self.sub_group_size}>)",
                f"void {self.name}(const char *inputs, char *results) {{",
                f"const auto item = pyjm::kernels::this_item<{dimensions}>();",
                "const u32 id = item.get_global_linear_id();",
                *self.statements,
                "}",
            ]
        )


def inputs_for(seed):
    """Each type's table, of edge cases, arbitrary bits and modest numbers."""
    rng = np.random.default_rng(seed)
    tables = np.zeros((len(TYPES), COLUMNS, ROW_BYTES), np.uint8)
    for table, name in zip(tables, TYPES, strict=True):
        dtype, shape = dtype_of(name), (COLUMNS, ITEMS)
        arbitrary = rng.integers(0, 256, (COLUMNS, ITEMS * dtype.itemsize), np.uint8).view(dtype)
        edges, modest = (_real_values if name in REALS else _integer_values)(dtype, shape, rng)
        values = np.choose(rng.choice(3, shape, p=[0.3, 0.3, 0.4]), [edges, arbitrary, modest])
        if name in REALS:  # what a signalling NaN does is left to each device
            values[np.isnan(values)] = np.nan
        table.view(dtype)[:, :ITEMS] = values
    return tables


def _integer_values(dtype, shape, rng):
    limits = np.iinfo(dtype)
    edges = [0, 1, 2, limits.max, limits.max - 1, limits.min, limits.min + 1, limits.max // 2 + 1]
    any_length = rng.integers(-(2**63), 2**63, shape) >> rng.integers(64 - limits.bits, 64, shape)
    return rng.choice(np.array(edges, dtype), shape), any_length.astype(dtype)


def _real_values(dtype, shape, rng):
    limits = np.finfo(dtype)
    edges = [0, 0.5, 1, 1.5, 2.5, 127.5, 255.5, 1 + limits.eps, np.inf, np.nan]
    edges += [limits.max, limits.tiny, limits.smallest_subnormal, limits.tiny / 4]
    signs = rng.choice(np.array([-1, 1], dtype), shape)
    modest = rng.normal(size=shape) * 2.0 ** rng.integers(-4, 8, shape)
    return rng.choice(np.array(edges, dtype), shape) * signs, modest.astype(dtype)


def differences(kernel, on_cpu, on_pvc):
    """A line for each row in which the devices' results differ by more than is allowed."""
    for row, *both in zip(kernel.rows, on_cpu, on_pvc, strict=True):
        expected, found = (each.view(dtype_of(row.type))[:ITEMS] for each in both)
        if (wrong := np.flatnonzero(~_agree(expected, found, row.ulps))).size:
            first = wrong[0]
            yield (
                f"{kernel.name}: {row.type}({row.label}) differs for {wrong.size} work-items; "
                f"number {first} has {found[first]}, and on the CPU {expected[first]}"
            )


def _agree(expected, found, ulps):
    if expected.dtype.kind != "f":
        return expected == found
    both_nan = np.isnan(expected) & np.isnan(found)
    one_nan = np.isnan(expected) != np.isnan(found)
    first, second = (each.view(f"u{each.itemsize}") for each in (expected, found))
    # The bits of reals of one sign are in the order of their values.
    return both_nan | (~one_nan & (np.maximum(first, second) - np.minimum(first, second) <= ulps))
