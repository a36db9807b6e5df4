"""The second folder that the CPU driver gets when its own has a space in its path.

The files here are dummies. tests/install runs the real driver from such a path.
"""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pyjm._oneapi import installation
from pyjm._oneapi.installation import cpu_driver


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "a venv/lib").mkdir(parents=True)
    (folder / "libintelocl.so").write_text("driver")
    (folder / "cl.cfg").write_text("settings")
    monkeypatch.setattr(installation, "library_folder", lambda: folder)
    monkeypatch.setenv("PYJM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
    return folder


def assert_is_complete(driver, place, text="driver"):
    assert driver == driver.resolve()
    assert driver.is_relative_to(place)
    assert driver.read_text() == text
    assert driver.with_name("cl.cfg").read_text() == "settings"


def test_a_path_with_no_space_needs_none(folder, tmp_path, monkeypatch):
    plain = folder.rename(tmp_path / "lib")
    monkeypatch.setattr(installation, "library_folder", lambda: plain)
    assert cpu_driver() == plain / "libintelocl.so"
    assert not (tmp_path / "cache").exists()


def test_it_is_a_hard_link_in_the_cache_however_many_ask_at_once(folder, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (driver,) = set(pool.map(lambda _: cpu_driver(), range(8)))
    assert_is_complete(driver, tmp_path / "cache")
    assert driver.samefile(folder / "libintelocl.so")
    assert {path.name for path in driver.parent.iterdir()} == {"cl.cfg", "libintelocl.so"}


def test_on_another_file_system_it_is_copied_once(folder, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    os.utime(folder / "libintelocl.so", (0, 0))
    assert_is_complete(driver := cpu_driver(), tmp_path / "cache")
    assert driver.stat().st_ino == cpu_driver().stat().st_ino


def test_it_follows_an_upgrade_and_a_purge(folder, tmp_path):
    cpu_driver().with_name("cl.cfg").unlink()
    (folder / "libintelocl.so").unlink()
    (folder / "libintelocl.so").write_text("newer driver")
    assert_is_complete(cpu_driver(), tmp_path / "cache", "newer driver")


@pytest.mark.parametrize("cache", ["a cache", "a:cache", os.devnull])
def test_tmpdir_serves_when_the_cache_cannot(folder, tmp_path, monkeypatch, cache):
    monkeypatch.setenv("PYJM_CACHE_DIR", str(tmp_path / cache))
    assert_is_complete(cpu_driver(), tmp_path / "tmp")


def test_a_folder_that_others_can_write_to_is_not_loaded_from(folder, tmp_path):
    cpu_driver().parent.chmod(0o777)
    assert_is_complete(cpu_driver(), tmp_path / "tmp")


def test_a_child_uses_its_parents(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("OCL_ICD_FILENAMES", str(driver := cpu_driver()))
    monkeypatch.setenv("PYJM_CACHE_DIR", str(tmp_path / "other"))
    assert cpu_driver() == driver
