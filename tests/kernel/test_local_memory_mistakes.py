"""Tiles in local memory: their bounds, and the barriers between sub-groups."""

import numpy as np
import pytest
from mistakes import Scenarios, assert_one
from numpy.testing import assert_array_equal

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native, pytest.mark.native_quick]

# Each sub-group puts a tile of its own number into local memory, and takes another's out.
SHARE = Scenarios(
    "float *out, syclex::work_group_memory<float[]> memory, sycl::local_accessor<float> accessor, "
    "int where, long shift, long stride, long apart, int next, int barriers, int rounds",
    """
  static syclex::work_group_static<float[512]> variable;
  float own[128];
  float *const places[] = {&memory[0], &accessor[0], &variable[0], own, out, nullptr};
  const auto work_group = kernels::this_item().get_group();
  const long id = group.get_group_linear_id(), count = group.get_group_linear_range();
  float *const mine = places[where] + shift + id * apart;
  float *const theirs = places[where] + shift + (id + next) % count * apart;
  float *const result = out + (work_group.get_group_id(0) * count + id) * 128;
  const auto put = local_pointer(mine), take = local_pointer(theirs);
  const matrix_view<const float> view{result, 16, 1};
  sums tile;
  for (int round = 0; round < rounds; ++round) {
    joint_matrix_fill(group, tile, id + 1);
    if (what == tiles) joint_matrix_store(group, tile, put, stride, by_rows); // store
    if (what == any) joint_matrix_store(group, tile, generic(mine), stride, by_rows); // generic
    if (what == elements)
      for (int row = 0; row < 8; ++row)
        memory[id * apart + row * stride + group.get_local_linear_id()] = id + 1;
    if (barriers & 1) sycl::group_barrier(work_group);
    else sycl::group_barrier(group);
    if (what == fallback)
      joint_matrix_load_fallback(group, tile, view, {8, 16, 0, 0}, *(scratch *)mine); // fallback
    else if (what != any) joint_matrix_load(group, tile, take, stride, by_rows); // load
    if (barriers & 2) kernels::this_item().barrier();
  }
  joint_matrix_store(group, tile, global_pointer(result), 16, by_rows);
""",
)
PLACES = ["work_group_memory", "local_accessor", "work_group_static", "private", "global", "null"]
BYTES = 512 * 4


@pytest.fixture
def share(target):
    def run(what="tiles", where=PLACES[0], shift=0, stride=16, apart=128, **keywords):
        sub_groups, work_groups = keywords.pop("sub_groups", 4), 3
        run.out = np.zeros((work_groups, sub_groups, 128), np.float32)
        sizes = [pyjm.LocalMemory(size) for size in keywords.pop("sizes", (BYTES, BYTES))]
        how = [keywords.pop(*each) for each in (("next", 1), ("barriers", 3), ("rounds", 1))]
        ranges = (work_groups * sub_groups * 16, sub_groups * 16)
        arguments = (run.out.ravel(), *sizes, PLACES.index(where), shift, stride, apart, *how)
        return SHARE.run(target, what, *arguments, ranges=ranges, **keywords)

    return run


def assert_out_of_bounds(findings, *words):
    assert [(f.rule, f.place) for f in findings] == [("bounds", "store"), ("bounds", "load")]
    assert all(each in finding.text for each in words for finding in findings), findings


@pytest.mark.parametrize("where", PLACES[:3])
def test_a_tile_that_overruns_local_memory(share, where):
    assert share(where=where) == []
    assert_array_equal(share.out[..., 0], [[2, 3, 4, 1]] * 3)
    found = share(where=where, shift=2)
    assert_out_of_bounds(found, "in local memory", "needs 128 elements, and the buffer has 126")
    assert_out_of_bounds(share(where=where, stride=1 << 20), "in local memory")
    assert_out_of_bounds(share(where=where, shift=1 << 28), "none of the kernel's local memory")


def test_each_local_argument_has_its_own_size(share):
    assert share(where="local_accessor", sizes=(4, BYTES)) == []
    assert_out_of_bounds(share(where="local_accessor", sizes=(BYTES, BYTES - 4)), "has 127")


@pytest.mark.parametrize("where", ["global", "null"])
def test_a_local_pointer_to_other_memory(share, where):
    assert_out_of_bounds(share(where=where), "none of the kernel's local memory")


@pytest.mark.parametrize("where", [*PLACES[:3], "global"])
def test_a_generic_pointer_is_checked_where_it_points(share, where):
    assert share("any", where) == []
    assert_one(share("any", where, stride=1 << 20), "error", "bounds", "generic", "it needs")
    assert_one(share("any", where, shift=1 << 28), "error", "bounds", "generic", "none of")


@pytest.mark.parametrize("where", ["private", "null"])
def test_a_generic_pointer_to_no_memory_of_a_tiles(share, where):
    (finding,) = share("any", where, apart=0)
    assert finding.rule in ("bounds", "divergent-arguments")  # a CPU's lanes differ in `own`


def test_a_fallback_needs_a_whole_scratch_for_each_sub_group(share):
    assert share("fallback", rounds=2, barriers=0) == []
    for wrong in ({"shift": 16}, {"shift": 1 << 28}, {"where": "global"}, {"where": "null"}):
        found = share("fallback", **wrong)
        assert_one(found, "error", "bounds", "fallback", "whole fallback_scratch")


@pytest.mark.parametrize(("stride", "apart"), [(16, 128), (64, 16)], ids=["stacked", "abreast"])
@pytest.mark.parametrize("what", ["tiles", "elements"])
def test_a_load_of_what_another_sub_group_stored_needs_a_barrier(share, what, stride, apart):
    def run(**keywords):
        return share(what, stride=stride, apart=apart, **keywords)

    assert run(barriers=1) == run(barriers=3, rounds=40) == []
    assert_array_equal(share.out[..., -1], [[2, 3, 4, 1]] * 3)
    assert run(barriers=0, next=0, rounds=40) == []  # each takes its own tile

    for found in (run(barriers=0), run(barriers=2), run(barriers=1, rounds=2)):
        assert {(f.severity, f.rule) for f in found} == {("error", "missing-barrier")}
        for finding in found:
            other = {"load": "store", "store": "load"}[finding.place]
            place = f"at line {SHARE.line_of(other)}" if what == "tiles" else "element by element"
            assert place in finding.text
            assert "group_barrier on the work-group" in finding.text


def test_one_sub_group_needs_no_barrier(share):
    assert share(barriers=0, sub_groups=1, rounds=2) == []
