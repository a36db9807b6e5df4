"""The reproducers of the table of combinations, and of the verdicts of <pyjm/restrictions.hpp>."""

import textwrap
from collections.abc import Iterable
from itertools import product

import numpy as np

from pyjm.testing import Case, KernelSource

from ..harness.questions import MAD_SIZES, types_of_any_engine
from ..oracle.combinations import ENGINES, Combination, Engine
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import RULE_NAMES, verdict_on
from .program import LINE_LENGTH, Program

_QUERY = """\
const std::map<matrix_type, std::string> names = {
    {matrix_type::bf16, "bf16"}, {matrix_type::fp16, "fp16"}, {matrix_type::tf32, "tf32"},
    {matrix_type::fp32, "fp32"}, {matrix_type::sint8, "int8"}, {matrix_type::uint8, "uint8"},
    {matrix_type::sint32, "int32"}};
const auto name = [&](matrix_type type) { return names.count(type) ? names.at(type) : "other"; };
const auto size = [](size_t only, size_t most) {
  return only ? std::to_string(only) : "1-" + std::to_string(most);
};
std::set<std::string> reported;
for (const auto &row : queue.get_device().get_info<syclex::info::device::matrix_combinations>())
  reported.insert(name(row.atype) + "," + name(row.btype) + "," + name(row.ctype) + "," +
                  name(row.dtype) + ":" + size(row.msize, row.max_msize) + "x" +
                  size(row.nsize, row.max_nsize) + "x" + size(row.ksize, row.max_ksize));
for (const auto &row : specified)
  if (!reported.count(row)) ++wrong, std::printf("missing: %s\\n", row.c_str());
for (const auto &row : reported)
  if (!specified.count(row) && !optional.count(row))
    ++wrong, std::printf("not specified: %s\\n", row.c_str());"""


def combinations(case: Case, arch: str) -> Program | None:
    if case.kernel:
        return _offers_of_the_header(case.kernel, ENGINES[arch])
    return _query(ENGINES[arch]) if case.id == "combinations.device" else None


def _listing(declaration: str, elements: Iterable[str]) -> str:
    text = f"{declaration} = {{{', '.join(elements)}}};"
    return textwrap.fill(text, LINE_LENGTH, subsequent_indent="    ", break_on_hyphens=False)


def _label(row: Combination) -> str:
    sizes = [f"{it[0]}-{it[-1]}" if len(it) > 1 else str(it[0]) for it in (row.m, row.n, row.k)]
    return f'"{",".join(element.name for element in row.types)}:{"x".join(sizes)}"'


def _query(engine: Engine) -> Program:
    program = Program()
    program.headers += ["map", "set"]
    program.definitions += [
        "using sycl::ext::oneapi::experimental::matrix::matrix_type;",
        "",
        "// The types of A, B, C and D, and M x N x K.",
        _listing("const std::set<std::string> specified", map(_label, engine.combinations)),
        _listing("const std::set<std::string> optional", map(_label, engine.optional)),
    ]
    program.checks.append(_QUERY)
    return program


def _asking_the_header(kernel: KernelSource, questions: int) -> Program:
    """A work-item answers each question."""
    program = Program(kernel.sub_group_size, [questions], [1])
    program.uses_pyjm = True
    program.headers += ["pyjm/config.hpp", "pyjm/restrictions.hpp"]
    program.definitions.append("using namespace pyjm::rules;")
    program.statement("const size_t i = item.get_global_linear_id();")
    return program


def _offers_of_the_header(kernel: KernelSource, engine: Engine) -> Program:
    all_types = types_of_any_engine()
    mads = list(product(all_types, product(*MAD_SIZES)))
    offered = [
        index
        for index, mad in enumerate(mads)
        if any(row.admits(*mad) for row in engine.combinations)
    ]
    program = _asking_the_header(kernel, len(mads))
    program.headers.append("set")
    names = ("{" + ", ".join(f"element::{it.name}" for it in each) + "}" for each in all_types)
    program.definitions += [
        _listing("constexpr element types[][4]", names),
        *(
            _listing(f"constexpr int {name}[]", map(str, sizes))
            for name, sizes in zip(("ms", "ns", "ks"), MAD_SIZES, strict=True)
        ),
        "// The questions are numbered by types, M, N and K. These are the specified ones.",
        _listing("const std::set<int> offered", map(str, offered)),
    ]
    ms, ns, ks = map(len, MAD_SIZES)
    program.allocate("answers", "int", len(mads), "-1")
    program.statement(
        f"const element *t = types[i / {ms * ns * ks}];",
        f"const int m = ms[i / {ns * ks} % {ms}], n = ns[i / {ks} % {ns}], k = ks[i % {ks}];",
        "answers[i] = has_mad(pyjm::config::engine, {t[0], t[1], t[2], t[3]}, m, n, k);",
    )
    check = 'check("answer", 0, i, answers[i], offered.count(i));'
    program.checks.append(f"for (int i = 0; i < {len(mads)}; ++i) {check}")
    return program


def verdicts(case: Case, tile: Tile, placements: list[Placement], arch: str) -> Program | None:
    if case.kernel is None:
        return None
    questions = [
        (at.stride, at.misalignment, at.row_index, at.col_index, *(at.extent or (0, 0)))
        for at in placements
    ]
    expected = [
        (verdict.is_legal, *(rule in verdict.broken for rule in RULE_NAMES))
        for verdict in (verdict_on(tile, at, ENGINES[arch].has_block_io) for at in placements)
    ]
    count, width = len(placements), len(expected[0])
    program = _asking_the_header(case.kernel, count)
    program.definitions += [
        "// A question is a stride, an address, two indices, and a height and a width or zeros.",
        "// Its answers are whether the call is legal, and whether it breaks each of these rules.",
        _listing("constexpr rule asked[]", (f"rule::{it.replace('-', '_')}" for it in RULE_NAMES)),
    ]
    question = program.table("questions", np.array(questions, np.int64), "i / 6", "i % 6")
    answer = program.table("expected", np.array(expected), "i", "j")
    program.allocate("in", "int64_t", 6 * count)
    program.on_host.append(f"for (int i = 0; i < {6 * count}; ++i) in[i] = {question};")
    program.allocate("answers", "int", count * width, "-1")
    program.statement(
        "const int64_t *q = in + 6 * i;",
        "auto if_checked = [=](int64_t n) { return q[4] ? std::optional{n} : std::nullopt; };",
        f"const pyjm::rules::access call{{element::{tile.element.name}, q[0], uint64_t(q[1]), "
        f"tile_layout::{tile.layout}, q[4] != 0, std::nullopt, extent{{{tile.rows}, {tile.cols}}}, "
        "q[2], q[3], if_checked(q[4]), if_checked(q[5])};",
        "const verdict found = evaluate_memory(pyjm::config::engine, call);",
        f"answers[i * {width}] = found.ok();",
        f"for (int j = 1; j < {width}; ++j)",
        f"  answers[i * {width} + j] = found.broken.has(asked[j - 1]);",
    )
    program.checks += [
        f"for (int i = 0; i < {count}; ++i)",
        f"  for (int j = 0; j < {width}; ++j)",
        f'    check("answer", i, j, answers[i * {width} + j], {answer});',
    ]
    return program
