"""The tables of rules and engines: each row is complete, and the released values stay."""

import subprocess

import pytest

import pyjm
from pyjm import _cxx_rules
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.gaps import all_gaps
from pyjm._hardware.profiles import PROFILES, profile_named
from pyjm._hardware.vocabulary import Form, Kind, Layout, Use
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.wording import Rule
from pyjm._sanitizer import memory_wording
from pyjm._sanitizer.arrays import ListedArray

RELEASED_RULES = """combination stride_multiple stride_max stride_min unit_stride base_alignment
    column_alignment width_multiple bounds sub_group_size divergent_arguments row_alignment
    pitch_multiple narrow_surface tall_surface clipping checked_base_alignment
    single_row_alignment"""
RELEASED_ENGINES = "none xmx16 xmx8 amx_spr amx_gnr amx_dmr sm_70 sm_72 sm_80"


def test_python_names_the_rules_that_c_plus_plus_defines():
    assert set(Rule) == set(_cxx_rules.RULE_IS_ERROR)


@pytest.mark.parametrize("rule", _cxx_rules.RULE_IS_ERROR)
def test_every_rule_has_wording(rule):
    pvc = profile_named("pvc")
    access = Access(pvc, ELEMENTS["bf16"], 30, use="a", shape=(8, 16))
    array = ListedArray("x", (16, 32), (2, 32), 2, is_packed=False)
    not_about_an_access = {
        "unit-stride": wording.no_unit_stride("a", (8, 8), 4),
        "sub-group-size": wording.wrong_sub_group_size(pvc, 8, 8),
        "divergent-arguments": wording.divergent_control_flow(16, 15),
        "compiler-gap": wording.compiler_gap(all_gaps()[0], pvc),
        "unset-tile": wording.unset_tiles(["A"]),
        "missing-barrier": memory_wording.missing_barrier(Kind.LOAD, 7),
        "stride-mismatch": memory_wording.stride_mismatch(access, array),
        "layout-mismatch": memory_wording.layout_mismatch(access, array),
    }
    finding = not_about_an_access.get(rule) or wording.explain(rule, access)
    assert (finding.rule, type(finding.rule)) == (rule, str)
    assert finding.message.endswith(".")
    assert finding.fix.endswith(".")


def test_released_enumerators_keep_their_values():
    source = "#include <pyjm/restrictions.hpp>\n"
    for enum, names in (("rule", RELEASED_RULES), ("engine", RELEASED_ENGINES)):
        for value, name in enumerate(names.split()):
            source += f"static_assert(int(pyjm::rules::{enum}::{name}) == {value});\n"
    command = ["g++", "-std=c++17", "-fsyntax-only", f"-I{pyjm.get_include()}", "-xc++", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_every_profile_has_combinations_and_allows_its_default_sub_group_size(profile):
    assert profile.combinations
    assert len(set(profile.combinations)) == len(profile.combinations)
    assert profile.sub_group_size in profile.sub_group_sizes


def test_every_gap_names_hardware_that_exists():
    known = {name for each in PROFILES.values() for name in (each.name, each.engine, each.family)}
    assert {name for gap in all_gaps() for name in gap.archs} <= known


def test_python_has_a_name_for_every_code_in_the_log():
    assert set(_cxx_rules.USE_BY_CODE.values()) == set(Use)
    assert set(_cxx_rules.LAYOUT_BY_CODE.values()) == set(Layout)
    assert set(_cxx_rules.FORM_BY_CODE.values()) <= set(Form)
    assert set(_cxx_rules.OPERATION_BY_CODE.values()) <= set(Kind)


def test_a_verdict_holds_plain_strings():
    verdict = pyjm.check("bf16", 1030, use="a", row_index=1)
    names = [finding.rule for finding in verdict.errors + verdict.warnings]
    assert {type(name) for name in (*names, *verdict.unchecked)} == {str}
