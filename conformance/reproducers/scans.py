"""The reproducers of group scans. Like the cases, they assume nothing of how sub-groups form."""

import re
from math import prod

from ..harness.scans import ScanKernel, joint_lengths
from ..oracle.scans import Launch
from .literals import cxx_type
from .program import Program

_FORMULA = "Its inputs come from a formula, where the case's were random."


def scan(
    scanner: ScanKernel, launch: Launch, inclusive: bool, has_init: bool, message: str
) -> Program:
    program = Program(scanner.sub_group_size, launch.global_range, launch.local_range)
    program.caveats.append(_FORMULA)
    program.has_wide_integers = scanner.dtype.itemsize == 8
    program.definitions += [
        f"using T = {cxx_type(scanner.dtype)};",
        f"using Op = sycl::{scanner.operator}<T>;",
    ]
    values, init = _inputs(scanner)
    program.on_host.append(f"T init = {init if has_init else 'sycl::known_identity_v<Op, T>'};")
    getter = "get_sub_group" if scanner.scope == "sub_group" else "get_group"
    program.statement(f"const auto group = item.{getter}();")
    # SYCL's inclusive scans take `init` last, and its exclusive ones before the operator.
    ending = "Op{}" if not has_init else "Op{}, init" if inclusive else "init, Op{}"
    kind = "inclusive" if inclusive else "exclusive"
    if scanner.call == "over":
        _over_group(program, launch, values, kind, ending)
    else:
        failed = re.search(r"range of (\d+)", message)
        lengths = [int(failed[1])] if failed else joint_lengths(launch)
        _joint(program, launch, values, kind, ending, lengths)
    return program


def _inputs(scanner: ScanKernel) -> tuple[str, str]:
    """A formula in `i` whose scan is exact in any order and keeps changing, and an `init`."""
    operator, dtype = scanner.operator, scanner.dtype
    is_unsigned = dtype.kind == "u"
    if operator == "plus":
        small = "i * 37 % 101 % 4" if is_unsigned else "i * 37 % 101 % 7 - 3"
        return f"({small}) * 0x200000001" if dtype.itemsize == 8 else small, "100"
    if operator == "multiplies":
        return f"i % 97 == 3 ? 2 : i % 3 ? 1 : {3 if is_unsigned else -1}", "5"
    if operator in ("minimum", "maximum"):
        rising = "i % 100 + i * 7 % 20"
        values = rising if operator == "maximum" else f"120 - ({rising})"
        return values if is_unsigned else f"{values} - 60", "30"
    if dtype.kind == "b":
        return ("i % 11 != 5", "false") if operator == "logical_and" else ("i % 11 == 5", "true")
    one_bit = f"1ull << i * 5 % {8 * dtype.itemsize}"
    return f"~({one_bit})" if operator == "bit_and" else one_bit, "0x55"


def _fill_inputs(program: Program, count: int, values: str) -> None:
    program.allocate("in", "T", max(count, 1))
    program.on_host.append(f"for (long i = 0; i < {count}; ++i) in[i] = T({values});")


def _in_order(kind: str, step: str, check: str) -> list[str]:
    return [step, check] if kind == "inclusive" else [check, step]


def _group_id(launch: Launch) -> str:
    """A work-group has at most one sub-group for each work-item."""
    if launch.scope == "work_group":
        return "item.get_group_linear_id()"
    return f"item.get_group_linear_id() * {launch.items} + group.get_group_linear_id()"


def _over_group(program: Program, launch: Launch, values: str, kind: str, ending: str) -> None:
    count = prod(launch.global_range)
    program.headers.append("map")
    program.definitions.append("struct Result { long group, size, place; T value; };")
    _fill_inputs(program, count, values)
    program.allocate("out", "Result", count, "{}")
    program.statement(
        "const size_t i = item.get_global_linear_id();",
        f"out[i].value = sycl::{kind}_scan_over_group(group, in[i], {ending});",
        f"out[i].group = {_group_id(launch)};",
        "out[i].size = group.get_local_linear_range();",
        "out[i].place = group.get_local_linear_id();",
    )
    step = "total = Op{}(total, in[i]);"
    check = 'check("result of group and place", group, place, out[i].value, total);'
    program.checks += [
        "// SYCL does not say which work-items a sub-group has, so they are sorted by their IDs.",
        "std::map<long, std::multimap<long, long>> groups;",
        f"for (long i = 0; i < {count}; ++i) groups[out[i].group].emplace(out[i].place, i);",
        "for (const auto &[group, members] : groups) {",
        "  T total = init;",
        "  long place = 0;",
        "  for (const auto &[reported_place, i] : members) {",
        '    check("local ID in group", group, place, reported_place, place);',
        '    check("size of group", group, place, out[i].size, members.size());',
        *(f"    {statement}" for statement in _in_order(kind, step, check)),
        "    ++place;",
        "  }",
        "}",
    ]


def _joint(
    program: Program, launch: Launch, values: str, kind: str, ending: str, lengths: list[int]
) -> None:
    is_sub_group = launch.scope == "sub_group"
    per_work_group = launch.items if is_sub_group else 1
    groups, longest = launch.work_groups * per_work_group, max(lengths)
    slots = longest + 8
    _fill_inputs(program, launch.work_groups * longest, values)
    program.on_host += [
        f"std::array<int, {len(lengths)}> lengths = {{{', '.join(map(str, lengths))}}};",
        f"// Each group scans each length into a row of its own, which has {slots} zeros at first.",
    ]
    program.allocate("out", "T", groups * len(lengths) * slots, "0")
    program.allocate("exists", "bool", groups, "false")
    program.statement(
        f"const size_t id = {_group_id(launch)};",
        f"const T *first = in + item.get_group_linear_id() * {longest};",
        f"T *result = out + id * {len(lengths) * slots};",
        "exists[id] = true;",
        "for (const int length : lengths) {",
        f"  sycl::joint_{kind}_scan(group, first, first + length, result, {ending});",
        f"  result += {slots};",
        "}",
    )
    work_group = f"id / {per_work_group}" if is_sub_group else "id"
    step = f"if (i < lengths[k]) total = Op{{}}(total, in[{work_group} * {longest} + i]);"
    check = 'check("result of group and place", id, i, row[i], i < lengths[k] ? total : T(0));'
    program.checks += [
        f"for (long id = 0; id < {groups}; id += {per_work_group})",
        '  check("whether this group ran", id, 0, exists[id], true);',
        f"for (long id = 0; id < {groups}; ++id)",
        f"  for (int k = 0; exists[id] && k < {len(lengths)}; ++k) {{",
        f"    const T *row = out + (id * {len(lengths)} + k) * {slots};",
        "    T total = init;",
        f"    for (int i = 0; i < {slots}; ++i) {{",
        *(f"      {statement}" for statement in _in_order(kind, step, check)),
        "    }",
        "  }",
    ]
