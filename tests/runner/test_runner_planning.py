"""Selection, builds and shards, none of which starts a worker."""

import pytest
from _pytest.mark.expression import Expression
from hypothesis import given, settings
from hypothesis import strategies as st

from pyjm.conformance.plugin.batches import group_builds, kernels_of, make_batches, take_shard
from pyjm.conformance.reports.model import Shard
from pyjm.conformance.runner.keywords import matcher_of
from pyjm.conformance.runner.selection import Selection
from pyjm.testing import Case, KernelSource


def catalogue(kernels):
    sources = [
        KernelSource(f"k{i}", "", "", sub_group_size=32 if i % 5 == 0 else 16)
        for i in range(kernels)
    ]
    cases = [
        Case(f"load.{source.name}.{form}", kernel=source)
        for source in sources
        for form in ("offset", "offset_far", "regular")
    ]
    return [*cases, *(Case(f"rule.{i}") for i in range(5))]


def nothing(_):
    return False


def builds_of(cases, is_suspect=nothing):
    return group_builds(kernels_of(cases).values(), is_suspect)


def selected(keyword="", ids=(), compile_only=False):
    cases = Selection(keyword, ids).apply(catalogue(2), compile_only=compile_only)
    return [case.id for case in cases]


def test_k_takes_pytests_expressions_and_case_takes_ids():
    assert selected("K1.Offset") == ["load.k1.offset", "load.k1.offset_far"]
    assert selected("(k0 or rule.3) and not offset") == ["load.k0.regular", "rule.3"]
    assert selected(ids=("load.k1.offset",)) == ["load.k1.offset"]


WORDS = [
    "k1",
    "OFFSET",
    "8x16",
    "a-b",
    "None",
    "[x]",
    "a\\b",
    "if",
    "AND",
    "and",
    "or",
    "not",
    "nota",
]
EXPRESSIONS = st.recursive(
    st.sampled_from(WORDS[:9]),
    lambda inner: st.one_of(
        inner.map("not {}".format),
        inner.map("({})".format),
        st.builds("{} {}\t{}".format, inner, st.sampled_from(["and", "or"]), inner),
    ),
)
ANY_TOKENS = st.lists(st.sampled_from([*WORDS, "(", ")", "*", "'", ",", "#"]), max_size=5)


@settings(max_examples=400)
@given(EXPRESSIONS | ANY_TOKENS.map(" ".join))
def test_k_means_what_it_means_to_pytest(expression):
    text = "load.k1.8x16.a\\b.none"
    try:
        compiled = Expression.compile(expression)
    except Exception:
        with pytest.raises(ValueError, match="is not an expression"):
            matcher_of(expression)
    else:
        expected = compiled.evaluate(lambda word: word.lower() in text) or not expression
        assert matcher_of(expression)(text) == expected


def test_compile_only_selects_each_kernel_once_by_its_own_id_or_a_cases():
    assert selected(compile_only=True) == ["load.kernel.k0", "load.kernel.k1"]
    assert selected("k1.offset", compile_only=True) == ["load.kernel.k1"]
    assert selected("not load.k1", compile_only=True) == ["load.kernel.k0"]
    assert selected(ids=("load.kernel.k1",), compile_only=True) == ["load.kernel.k1"]


def test_a_bad_selection_says_what_to_write():
    with pytest.raises(ValueError, match=r"not an expression.*and, or, not"):
        selected("offset and")
    with pytest.raises(ValueError, match=r"Did you mean load\.k1\.regular\?"):
        selected(ids=("load.k1.regulr",))


def test_builds_are_of_a_useful_size_and_never_mix_settings_or_suspects():
    def is_suspect(kernel):
        return kernel.name in ("k1", "k2")

    builds = builds_of(catalogue(250), is_suspect)
    assert sorted(map(len, builds)) == [2, 49, 49, 50, 50, 50]
    for build in builds:
        assert len({(kernel.sub_group_size, is_suspect(kernel)) for kernel in build}) == 1


def test_a_narrow_selection_compiles_only_its_kernels_unless_their_builds_are_cached():
    cases = catalogue(250)
    narrow = [case for case in cases if case.id in ("load.k1.offset", "load.k249.offset")]
    cold = make_batches(narrow, builds_of(cases), is_cached=nothing, is_suspect=nothing)
    assert [[kernel.name for kernel in batch.kernels] for batch in cold] == [["k1", "k249"]]
    warm = make_batches(narrow, builds_of(cases), is_cached=bool, is_suspect=nothing)
    whole = make_batches(cases, builds_of(cases), is_cached=nothing, is_suspect=nothing)
    assert {batch.kernels for batch in warm} < {batch.kernels for batch in whole}
    assert [batch.cases for batch in warm] == [("load.k1.offset",), ("load.k249.offset",)]


@given(st.sampled_from([0, 3, 70, 700]), st.integers(1, 9))
def test_shards_hold_every_case_once_and_every_kernel_once(kernels, count):
    cases = catalogue(kernels)
    shards = [take_shard(cases, builds_of(cases), Shard(i + 1, count)) for i in range(count)]
    assert sorted(case.id for shard in shards for case in shard) == sorted(c.id for c in cases)
    sizes = [len(kernels_of(shard)) for shard in shards]
    assert sum(sizes) == kernels
    assert max(sizes) <= 1.3 * kernels / count + 1
