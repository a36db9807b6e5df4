"""The cache saves time, and whatever happens to it never changes a result."""

import os
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import probe
import pytest

from pyjm._compiler import cache, client, translation
from pyjm._devices import loading

KEY, OTHER_KEY = cache.key_of(1), cache.key_of(2)
ENTRY = {"first": random.Random(0).randbytes(40), "second": b"abc" * 20}


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("PYJM_CACHE_DIR", str(tmp_path))
    cache.write(KEY, ENTRY)
    assert cache.read(KEY) == ENTRY
    return next(cache.folder().iterdir())


@pytest.fixture
def compiles(monkeypatch):
    tasks = []

    def record(task, *arguments, **settings):
        tasks.append(task.__name__)
        return client.run_compiler(task, *arguments, **settings)

    for module in (translation, loading):
        monkeypatch.setattr(module, "run_compiler", record)
    return tasks


def test_no_truncation_or_changed_byte_gives_other_contents(entry):
    whole = entry.read_bytes()
    for at in range(len(whole)):
        entry.write_bytes(whole[:at])
        assert cache.read(KEY) is None
        entry.write_bytes(whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :])
        assert cache.read(KEY) in (None, ENTRY)


def test_an_entry_under_another_name_is_not_used(entry):
    entry.rename(entry.with_stem(OTHER_KEY))
    assert cache.read(OTHER_KEY) is None


def test_a_write_that_runs_out_of_room_leaves_nothing(entry):
    # The limit would also hit this process's own output.
    code = f"""
        import resource
        from pyjm._compiler import cache
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
        cache.write({OTHER_KEY!r}, {ENTRY!r})
    """
    assert probe.python(code) == ""
    assert [path for path in cache.folder().iterdir() if path.is_file()] == [entry]


@pytest.mark.parametrize("place", ["/proc/pyjm", "/dev/null", "~nobody-has-this-name/cache"])
def test_a_cache_that_cannot_exist_is_done_without(place, monkeypatch):
    monkeypatch.setenv("PYJM_CACHE_DIR", place)
    cache.write(KEY, ENTRY)
    assert cache.read(KEY) is None
    assert not cache.holds(KEY)


def test_the_bound_drops_what_was_used_longest_ago_and_only_entries(entry, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3 * entry.stat().st_size)
    monkeypatch.setattr(cache, "_BYTES_BETWEEN_TRIMS", 0)
    stranger = shutil.copy(entry, entry.with_stem("thesis"))
    keys = [cache.key_of("filler", number) for number in range(6)]
    for age, key in enumerate(keys):
        cache.write(key, ENTRY)
        os.utime(entry.with_stem(key), (age, age))
        cache.read(KEY)
    assert {path.stem for path in cache.folder().iterdir()} == {KEY, *keys[-2:], stranger.stem}


@pytest.mark.device
def test_a_warm_cache_compiles_nothing(home, compiles):
    assert probe.run() == probe.RIGHT
    assert compiles == []


@pytest.mark.device
@pytest.mark.parametrize("damage", ["swapped", "truncated"])
def test_damaged_entries_are_compiled_again_and_replaced(home, compiles, damage):
    first, second = cache.folder().glob("*.zip")
    contents = {path: path.read_bytes() for path in (first, second)}
    for path, other in ((first, second), (second, first)):
        path.write_bytes(contents[other] if damage == "swapped" else contents[path][:-200])
    for _ in range(2):
        loading.forget_kernels()
        assert probe.run() == probe.RIGHT
    assert compiles == ["compile_to_spirv", "_compile_to_machine_code"]


@pytest.mark.device
def test_an_edit_that_keeps_a_headers_size_and_time_changes_the_result(home):
    assert probe.run() == probe.RIGHT
    header = home / "C++ sources/kernels/answer.hpp"
    before = header.stat()
    header.write_text(probe.HEADER.replace("41", "42"))
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert probe.python("print(probe.run()[0])") == "42"
    time.sleep(1)  # a running process looks once a second
    assert probe.run()[0] == 42


@pytest.mark.device
def test_everything_that_shapes_spirv_is_in_its_key(home, monkeypatch):
    source = probe.source()
    assert translation.is_translated(source)
    for change in ({"text": source.text + " "}, {"options": ("-O1",)}, {"instantiations": ("f",)}):
        assert not translation.is_translated(replace(source, **change))
    monkeypatch.setattr(translation, "runtime_version", lambda: "2099.0")
    assert not translation.is_translated(source)


@pytest.mark.device
def test_everything_that_shapes_machine_code_is_in_its_key(entry, monkeypatch):
    builds = []
    monkeypatch.setattr(loading, "run_compiler", lambda *job: builds.append(job) or {"code": b"x"})
    backend = SimpleNamespace(name="opencl")
    device = SimpleNamespace(name="A", backend=backend, driver_version="1", is_cpu=True)
    device.parent_device, device.filter_string = None, "opencl:cpu:0"
    module, options = bytearray(b"module"), []
    changes = [
        lambda: None,
        lambda: module.append(0),
        lambda: options.append("-cl-opt-disable"),
        lambda: setattr(device, "name", "B"),
        lambda: setattr(device, "driver_version", "2"),
        lambda: setattr(backend, "name", "level_zero"),
        lambda: monkeypatch.setattr(loading, "processor_features", lambda: "amx_tile"),
        lambda: monkeypatch.setattr(loading, "runtime_version", lambda: "2099.0"),
        lambda: monkeypatch.setenv("IGC_JointMatrixLoadStoreOpt", "1"),
        lambda: monkeypatch.setenv("IGC_JointMatrixLoadStoreOpt", "2"),
    ]
    for count, change in enumerate(changes, 1):
        change()
        loading.machine_code(module, options, device)
        loading.machine_code(module, options, device)
        assert len(builds) == count


@pytest.mark.device
@pytest.mark.slow
def test_eight_processes_share_one_cold_cache(home, compiles):
    shutil.rmtree(cache.folder())
    processes = [probe.start("print(probe.run())") for _ in range(8)]
    assert [probe.finish(process) for process in processes] == [str(probe.RIGHT)] * 8
    assert probe.run() == probe.RIGHT
    assert compiles == []
    assert not list(cache.folder().glob("*.part"))


def test_the_cache_keys_need_no_sycl_runtime():
    code = "import sys, pyjm._compiler.translation; print('dpctl' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
