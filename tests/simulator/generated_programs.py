"""Seeded programs on integers of mixed types, whose work-items go different ways."""

import random

from generated_arithmetic import COMPARISONS
from generated_kernel import COLUMNS, INTEGERS, ITEMS, Kernel, bits_of, wrapping

_ARRAY_LENGTHS = (8, 200)  # the compiler keeps the first in registers, and the second in memory


class _Writer:
    """Writes statements that have no undefined behaviour, and loops that end."""

    def __init__(self, rng, variables, callees=(), has_arrays=False):
        self.rng, self.variables, self.callees = rng, variables, callees
        self.has_arrays = has_arrays

    def value(self, type, depth):
        rng, wide = self.rng, wrapping(type)
        if depth == 0:
            constant = f"{rng.getrandbits(rng.choice([3, 12, 31, 60]))}ull"
            return f"{type}({rng.choice([*self.variables, constant])})"
        a, b = (self.value(type, depth - 1) for _ in range(2))
        forms = [
            *(f"{wide}({a}) {operator} {wide}({b})" for operator in "+-*&|^"),
            f"{wide}({a}) << ({b} & {bits_of(type) - 1})",
            f"{a} >> ({b} & {bits_of(type) - 1})",
            f"~{a} + {wide}({b})",
            f"{a} {rng.choice('/%')} divisor({b})" if bits_of(type) < 64 else f"{a} / 11",
            f"sycl::{rng.choice(['min', 'max', 'add_sat', 'sub_sat', 'mul_hi'])}({a}, {b})",
            f"{self.condition()} ? {a} : {b}",
            *(f"{callee}({a}, {b})" for callee in self.callees),
        ]
        if self.has_arrays:
            forms += [self.element(), self.element()]
        return f"{type}({rng.choice(forms)})"

    def element(self):
        length = self.rng.choice(_ARRAY_LENGTHS)
        return f"array_{length}[{self.value('u32', 0)} % {length}]"

    def condition(self):
        type = self.rng.choice(INTEGERS)
        first, second = self.rng.sample(list(self.variables), 2)
        comparison = f"{type}({first}) {self.rng.choice(COMPARISONS[2:])} {type}({second})"
        bit = f"({first} >> {self.rng.randrange(7)} & 1)"
        return self.rng.choice([comparison, bit, f"({bit} && {comparison})"])

    def block(self, depth, exits):
        return "{\n" + "\n".join(self.statement(depth, exits) for _ in range(2)) + "\n}"

    def statement(self, depth, exits):
        """`exits` are the statements that may leave this block."""
        rng = self.rng
        if depth == 0:
            name, type = rng.choice(list(self.variables.items()))
            target = self.element() if self.has_arrays and rng.random() < 0.25 else name
            # Adding keeps the variables from all collapsing to constants.
            assignment = f"{target} = u64({target}) + u64({self.value(type, 2)});"
            if exits and rng.random() < 0.3:
                return f"{assignment} if ({self.condition()}) {rng.choice(exits)}"
            return assignment
        inner, counter = depth - 1, f"i{depth}"
        form = rng.choice(["if", "if", "for", "do", "switch"])
        if form == "if":
            taken, other = self.block(inner, exits), self.block(inner, exits)
            return f"if ({self.condition()}) {taken} else {other}"
        if form == "switch":
            cases = (f"case {n}: {self.statement(inner, exits)} break;" for n in range(3))
            return f"switch ({self.value('u32', 1)} % 4) {{ {' '.join(cases)} }}"
        body = self.block(inner, [*exits, "break;", "continue;"])
        bound = rng.choice([f"({self.value('u32', 0)} & 7)", "item.get_group(0)", "id % 5"])
        if form == "for":
            return f"for (u32 {counter} = 0; {counter} < {bound}; ++{counter}) {body}"
        return f"{{ u32 {counter} = 0; do {body} while (++{counter} < {bound}); }}"


def _function(name, rng, callees):
    variables = {"p": rng.choice(INTEGERS), "q": rng.choice(INTEGERS)}
    return f"""NOINLINE u64 {name}({variables["p"]} p, {variables["q"]} q) {{
        const auto item = pyjm::kernels::this_item();
        const u32 id = item.get_global_linear_id();
        {_Writer(rng, variables, callees).block(1, ["return p;"])}
        return u64(p) * 3 + q + item.get_local_id(0);
    }}"""


def program(seed, size, *, kind="inline", gpu_options=""):
    """Any kind but "inline" calls functions, one of which calls the other."""
    rng = random.Random(seed)
    kernel = Kernel(f"program_{kind}_{seed}_{size}", size, gpu_options=gpu_options)
    kernel.local_range = (rng.choice([24, 40, 96]),)
    callees = []
    for number in range(0 if kind == "inline" else 2):
        kernel.functions.append(_function(f"{kernel.name}_{number}", rng, tuple(callees)))
        callees.append(f"{kernel.name}_{number}")
    variables = {f"v_{type}": type for type in INTEGERS}
    for name, type in variables.items():
        kernel.do(f"{type} {name} = IN({type}, {rng.randrange(COLUMNS)});")
    for length in _ARRAY_LENGTHS:
        type = rng.choice(INTEGERS)
        kernel.do(f"{type} array_{length}[{length}];")
        kernel.do(f"for (u32 i = 0; i < {length}; ++i) array_{length}[i] = id * 77 + i * i;")
    writer = _Writer(rng, variables, callees, has_arrays=True)
    kernel.do(writer.statement(3, ["goto done;"]), writer.block(2, ["goto done;"]), "done:")
    for name, type in variables.items():
        kernel.check(type, name)
    for length in _ARRAY_LENGTHS:
        kernel.check("u64", f"array_{length}[id % {length}]")
    for callee in callees:
        kernel.check("u64", f"id % 3 ? {callee}(v_u32, v_i64) : 0")
    return kernel


def function_pointers():
    """IGC builds a function whose address is taken for 16 lanes, whatever its caller has."""
    kernel = Kernel("function_pointers", 16)
    # None asks for its work-item's ID, which the CPU driver gets wrong in such a function.
    bodies = ("x * 3", "x + 11", "x & 1 ? x / 7 : ~x")
    names = [f"{kernel.name}_{number}" for number in range(len(bodies))]
    for name, body in zip(names, bodies, strict=True):
        kernel.functions.append(f"NOINLINE u32 {name}(u32 x) {{ return {body}; }}")
    chosen = f"id % 3 == 0 ? {names[0]} : IN(u8, 0) & 1 ? {names[1]} : {names[2]}"
    kernel.check("u32", f"({chosen})(IN(u32, 0))")
    return kernel


def assertion(condition, size):
    kernel = Kernel(f"assertion_{size}", size, functions=["#include <cassert>"])
    kernel.do(f"assert({condition});")
    kernel.check("u32", "id")
    return kernel


def spills(size):
    """More values are live in a divergent loop than 128 registers hold."""
    kernel = Kernel(f"spills_{size}", size, gpu_options="-ze-intel-128-GRF-per-thread")
    count = 2400 // size
    kernel.do(*(f"u32 v{n} = INPUTS(u32, 0)[(id + {n}) % {ITEMS}];" for n in range(count)))
    kernel.do("for (u32 i = 0; i < id % 4; ++i) {")
    kernel.do(*(f"v{n} += v{(n + 1) % count} ^ v{(n * 7 + 3) % count};" for n in range(count)), "}")
    for first in range(4):
        kernel.check("u32", " ^ ".join(f"v{n}" for n in range(first, count, 4)))
    return kernel


def indices(global_range, local_range, size, *, kind="inline", gpu_options=""):
    """A called function finds these in memory, and a kernel in its payload."""
    dimensions = len(global_range)
    name = f"indices_{kind}_{dimensions}d_{size}"
    kernel = Kernel(name, size, global_range, local_range, gpu_options)
    queries = ("global_id", "local_id", "group", "global_range", "local_range", "group_range")
    for query in queries:
        packed = " | ".join(f"it.get_{query}({axis}) << {16 * axis}" for axis in range(dimensions))
        kernel.functions.append(
            f"{'' if kind == 'inline' else 'NOINLINE'} u64 {name}_{query}() {{"
            f"const auto it = pyjm::kernels::this_item<{dimensions}>(); return {packed}; }}"
        )
        kernel.check("u64", f"{name}_{query}()")
    return kernel


def memory(size):
    """Vectors, constants, pointers that may point to any kind of memory, and a prefetch."""
    kernel = Kernel(f"memory_{size}", size)
    squares = ", ".join(str(n * n) for n in range(100))
    kernel.functions.append(f"static const u16 squares_{size}[] = {{{squares}}};")
    kernel.check("u16", f"squares_{size}[IN(u8, 0) % 100]")
    for type, length in (("u8", 4), ("u16", 8), ("u32", 2), ("u32", 3), ("u32", 8), ("u64", 4)):
        place = f"IN(u16, 1) % {ITEMS // length} * {length}"
        vector = f"sycl::marray<{type}, {length}>"
        row = kernel.new_row(type, f"a copy of {length} elements")
        kernel.do(
            f"if (id < {ITEMS // length}) {{ {vector} v;",
            f"for (int i = 0; i < {length}; ++i) v[i] = (INPUTS({type}, 0) + {place})[i];",
            f"for (int i = 0; i < {length}; ++i) ({row} + id * {length})[i] = v[i] + i; }}",
        )
    kernel.check("u64", "INPUTS(u64, 2)[item.get_group(0)] + INPUTS(u8, 2)[item.get_group(0)]")
    kernel.functions.append(
        f"static oneapi::experimental::work_group_static<u32[80]> local_{size};"
    )
    row = kernel.new_row("u32", "a store through a generic pointer")
    kernel.do(
        f"u32 own = 5, *places[] = {{&own, &local_{size}[item.get_local_id(0)], {row} + id}};",
        "*places[1] = 6; *places[IN(u8, 0) % 3] += IN(u32, 0);",
        "sycl::address_space_cast<address_space::global_space, sycl::access::decorated::yes>(",
        "    INPUTS(u32, 1) + id).prefetch(1);",
    )
    kernel.check("u32", "own + 3 * *places[IN(u8, 1) % 3]")
    return kernel


def printing(size, *, kind="inline", gpu_options=""):
    kernel = Kernel(f"printing_{kind}_{size}", size, gpu_options=gpu_options)
    kernel.functions.append(f"""
        {"" if kind == "inline" else "NOINLINE"} int {kernel.name}_line(u32 id, i64 q, f64 x) {{
          return oneapi::experimental::printf(
              "%4u|%-6d|%#x|%hhd|%hu|%ld|%lx|%c|%s|%.3f|%12.4e|%g|100%%\\n", id, i16(q), u32(q),
              i8(q), u16(q), q, q, 'a' + id % 26, "text", f32(x), x, x);
        }}""")
    kernel.do(f"if (id % 37 == 0) {kernel.name}_line(id, IN(i64, 0), IN(i16, 0) / 8.0);")
    kernel.check("u32", "id")
    return kernel
