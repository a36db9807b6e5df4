"""Kernels whose work-items cooperate: in sub-groups, in work-groups, and through atomics."""

from generated_kernel import REALS, Kernel

_GROUP_SIZE = 40  # so that the last sub-group is partial, at either size


def _kernel(name, type, size):
    """`small` is a value whose sums are exact in any order, and do not overflow."""
    kernel = Kernel(f"{name}_{type}_{size}", size, local_range=(_GROUP_SIZE,))
    finite = f"{type}(IN(i16, {{}}) / 4.0f + 0.125f)" if type in REALS else f"IN({type}, {{}})"
    kernel.do(
        f"const {type} a = {finite.format(0)}, b = {finite.format(1)};",
        f"const {type} small = {'a' if type[0] == 'u' else 'IN(i8, 2) % 4'};",
        "const auto group = item.get_group(); const u32 member = item.get_local_id(0);",
    )
    return kernel


def _local_array(kernel, type, name):
    storage = f"oneapi::experimental::work_group_static<{type}[{_GROUP_SIZE}]>"
    kernel.functions.append(f"static {storage} {kernel.name}_{name};")
    return f"{kernel.name}_{name}"


def sub_group_functions(type, size):
    kernel = _kernel("sub_group", type, size)
    kernel.do(
        "const auto lanes = item.get_sub_group();",
        "const u32 lane = lanes.get_local_linear_id(), count = lanes.get_local_linear_range();",
        f"const {type} left = sycl::shift_group_left(lanes, a, 3);",
        f"const {type} right = sycl::shift_group_right(lanes, a, 2);",
    )
    for expression in (
        "sycl::select_from_group(lanes, a, IN(u8, 1) % count)",
        "sycl::permute_group_by_xor(lanes, a, 5)",
        "sycl::group_broadcast(lanes, a, 6)",
        "sycl::group_broadcast(lanes, a, group.get_group_id(0) % count)",
        "lane + 3 < count ? left : b",
        "lane >= 2 ? right : b",
        *_reductions("lanes", type),
    ):
        kernel.check(type, expression)
    return kernel


def _reductions(group, type):
    operations = [("small", "plus"), ("a", "minimum"), ("a", "maximum")]
    operations += [] if type in REALS else [("a", "bit_xor")]
    for value, operation in operations:
        for function in ("reduce", "inclusive_scan", "exclusive_scan"):
            yield f"sycl::{function}_over_group({group}, {value}, sycl::{operation}<{type}>())"


def votes(size):
    kernel = _kernel("votes", "u32", size)
    kernel.do(
        "const auto lanes = item.get_sub_group();",
        "u32 ballot; oneapi::group_ballot(lanes, a & 1).extract_bits(ballot);",
    )
    kernel.check("u32", "ballot")
    for query in ("local_id", "local_range", "group_id", "group_range", "max_local_range"):
        kernel.check("u32", f"lanes.get_{query}()[0]")
    for group in ("lanes", "group"):
        kernel.check("u8", f"sycl::any_of_group({group}, a % 61 == 7)")
        kernel.check("u8", f"sycl::all_of_group({group}, a % 61 != 7)")
        kernel.check("u8", f"sycl::none_of_group({group}, b % 61 == 9)")
    kernel.do(
        "u32 loaded[2]; const u32 first = id / 160 * 64;",
        "oneapi::experimental::group_load(lanes, INPUTS(u32, 0) + first, sycl::span(loaded),",
        "    oneapi::experimental::properties{oneapi::experimental::data_placement_striped});",
    )
    kernel.check("u32", "loaded[0] + 3 * loaded[1]")
    return kernel


def work_group_functions(type, size):
    kernel = _kernel("work_group", type, size)
    for expression in ("sycl::group_broadcast(group, a, 33)", *_reductions("group", type)):
        kernel.check(type, expression)
    shared = _local_array(kernel, type, "shared")
    kernel.do(
        f"{type} passed = a;",
        "for (u32 round = 0; round <= group.get_group_id(0); ++round) {",
        f"  {shared}[member] = passed; sycl::group_barrier(group);",
        f"  passed = {shared}[(member * 7 + round + 17) % {_GROUP_SIZE}];",
        "  sycl::group_barrier(group);",
        "}",
    )
    kernel.check(type, "passed")
    return kernel


def atomics(type, space, size):
    """Each on a cell of its own, for the value that it returns, and then on shared cells."""
    kernel = _kernel(f"atomics_{space}", type, size)
    kernel.do(
        f"using atomic = sycl::atomic_ref<{type}, sycl::memory_order::relaxed,",
        f"    sycl::memory_scope::device, address_space::{space}_space>;",
        f"{type} expected; const {type} own = IN(u8, 0) & 1 ? a : b;",
    )
    commuting = ["fetch_add(small)", "fetch_min(b)", "fetch_max(b)"]
    if type not in REALS:  # the CPU driver gets a real fetch_sub wrong on a shared cell
        commuting += ["fetch_sub(small)", "fetch_add(1)", "fetch_add(-1)"]
        commuting += ["fetch_and(b)", "fetch_or(b)", "fetch_xor(b)"]
    others = ["load()", "exchange(b)", "compare_exchange_strong(expected = own, small)"]
    start = f"{type}(a / 2)" if type[0] == "i" else "a"
    local = _local_array(kernel, type, "cells") if space == "local" else None
    for call in (*commuting, *others):
        row = kernel.new_row(type, f"the cell after {call}")
        cells = f"(&{local}[0])" if local else f"({row} + id - member)"
        kernel.do(f"{cells}[member] = {start if call in commuting else 'a'};")
        kernel.check(type, f"atomic({cells}[member]).{call}")
        kernel.do("sycl::group_barrier(group);")
        if call in commuting:
            kernel.do(f"if (id % 5) atomic({cells}[IN(u8, 1) % 16]).{call};")
            kernel.do("sycl::group_barrier(group);")
        kernel.do(f"{row}[id] = {cells}[member];" if local else "")
    kernel.check(type, "expected")
    if not local:
        kernel.do(f"atomic({kernel.new_row(type, 'a sum over all groups')}[id % 3]) += small;")
        kernel.do(f"atomic({kernel.new_row(type, 'an atomic store')}[id]).store(b);")
    return kernel
