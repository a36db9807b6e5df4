"""The suite on a GPU whose builds are real and whose kernels never run."""

import json
import shutil
from collections import Counter

import pytest

pytestmark = pytest.mark.device

TILES = ["level_zero:gpu:0", "level_zero:gpu:1"]
NATIVE = ("pyjm", "conform", "--backend", "native", "--arch", "pvc")
CHECKED_LOAD = "load.a.bf16.8x16.row_major.checked.global.sg16.inside"


def conform(null_driver, *flags, status=1, **variables):
    null_driver.run(*NATIVE, *flags, "--json", "run.json", status=status, **variables)
    return json.loads((null_driver.folder / "run.json").read_text())


def quick_cases():
    from pyjm.conformance.plugin.catalogue import suite

    return suite("pvc", "quick").cases


def assert_built_and_launched_but_never_passed(report):
    has_kernel = {case.id: bool(case.kernel) for case in quick_cases()}
    results = Counter(
        (
            has_kernel[case["id"]],
            case["outcome"],
            case.get("stage"),
            case.get("excuse", {}).get("kind"),
        )
        for case in report["cases"]
    )
    assert report["finished"]
    assert results.pop((True, "fail", "unproven", None))  # launched, and its kernel left no mark
    assert set(results) <= {(True, "xfail", "build", "gap"), (False, "pass", None, None)}


@pytest.mark.slow
def test_the_quick_level_in_two_shards_on_both_tiles(null_driver):
    for shard in (1, 2):
        flags = ["--device", "all", "--shard", f"{shard}/2", "--json", f"{shard}.json"]
        null_driver.run(*NATIVE, *flags, status=1)
    null_driver.run("pyjm", "merge", "--strict", "run.json", "1.json", "2.json", status=1)
    report = json.loads((null_driver.folder / "run.json").read_text())
    on_each_tile = dict.fromkeys(TILES, len(quick_cases()))
    assert Counter(case["device"] for case in report["cases"]) == on_each_tile
    assert_built_and_launched_but_never_passed(report)


@pytest.mark.parametrize(
    "keyword",
    ["tf32.round or (store.accumulator and checked)", pytest.param("", marks=pytest.mark.slow)],
)
def test_on_opencl(null_driver, keyword):
    flags = ["--device", "all", "-k", keyword]
    report = conform(null_driver, *flags, ONEAPI_DEVICE_SELECTOR="opencl:*")
    assert [device["id"] for device in report["devices"]] == ["opencl:gpu:0", "opencl:gpu:1"]
    assert_built_and_launched_but_never_passed(report)
    assert "xfail" in report["counts"]


def test_a_node_that_has_lost_its_gpus_does_not_pass_on_its_amx(null_driver):
    output = null_driver.run(*NATIVE, "--device", "all", status=1, ONEAPI_DEVICE_SELECTOR="*:cpu")
    assert "it is a spr, and the profile asked for is pvc" in output


def test_device_all_refuses_whole_cards(null_driver):
    whole_cards = {"ZE_FLAT_DEVICE_HIERARCHY": "COMPOSITE"}
    assert "Set it to FLAT" in null_driver.run(*NATIVE, "--device", "all", status=2, **whole_cards)


def test_the_drivers_compiler_runs_every_time(null_driver, tmp_path):
    """It is what is under test, so neither pyjm's cache nor the driver's may stand in for it."""
    null_driver.variables |= {"NEO_CACHE_PERSISTENT": "1", "NEO_CACHE_DIR": str(tmp_path)}
    dumps = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(tmp_path / "dumps")}
    for _ in range(2):
        conform(null_driver, "--case", CHECKED_LOAD, **dumps)
        assert any("load_block2d" in path.read_text() for path in tmp_path.glob("dumps/*.asm"))
        shutil.rmtree(tmp_path / "dumps")


def test_the_drivers_fallback_flag_switches_checked_access_off(null_driver):
    (case,) = conform(null_driver, "--case", CHECKED_LOAD, "--load-store-opt", "1")["cases"]
    assert case["outcome"] == "unsupported"
