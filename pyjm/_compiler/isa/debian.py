"""Unpacking packages of Debian unstable into a folder, without installing them.

Stable's graphics compiler is too old for joint_matrix. apt gets lists and a cache of its own, so
this needs no root and changes nothing on the system.
"""

import getpass
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pyjm._errors import DeviceError

LIBRARIES = Path("usr/lib/x86_64-linux-gnu")

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def unpack(packages: Sequence[str], root: Path) -> None:
    """`root` then holds them and all that they depend on, and nothing that it held before."""
    mirror = _mirror()
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as apt_folder:
        archives = _download(packages, mirror, Path(apt_folder))
        # Beside `root`, so that a download that fails or is interrupted leaves the old one whole.
        with tempfile.TemporaryDirectory(dir=root.parent) as staging:
            for archive in archives:
                _run("dpkg", "--extract", str(archive), f"{staging}/new")
            if root.exists():
                root.rename(f"{staging}/old")
            Path(staging, "new").rename(root)


def write_launcher(path: Path, root: Path, program: Path, *, libraries: Sequence[Path]) -> None:
    """The packages need unstable's glibc, so a program starts through that one's loader."""
    loader = root / LIBRARIES / "ld-linux-x86-64.so.2"
    folders = shlex.quote(":".join(map(str, libraries)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"#!/bin/sh\nexec {shlex.quote(str(loader))} --library-path "
        f'{folders}"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}" --argv0 {shlex.quote(str(path))} '
        f'{shlex.quote(str(program))} "$@"\n'
    )
    path.chmod(0o755)


def _mirror() -> str:
    if not (shutil.which("apt-get") and _KEYRING.exists()):
        raise DeviceError("this needs Debian's apt and its archive keyring.")
    if (architecture := _run("dpkg", "--print-architecture").strip()) != "amd64":
        raise DeviceError(f"Debian builds Intel's GPU tools for amd64, and this is {architecture}.")
    listed = _run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
    if not (found := re.search(r"^\S+/debian/?$", listed, re.MULTILINE)):
        raise DeviceError("apt's sources name no Debian mirror.")
    return found[0]


def _download(packages: Sequence[str], mirror: str, folder: Path) -> list[Path]:
    for part in ("lists/partial", "cache/archives/partial", "no-sources"):
        (folder / part).mkdir(parents=True)
    (folder / "status").touch()
    (folder / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirror} unstable main\n")
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": folder / "no-sources",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::Status": folder / "status",
        "Dir::Cache": folder / "cache",
        "Debug::NoLocking": "true",
        "APT::Sandbox::User": getpass.getuser(),
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    _run(*apt, "update", "--error-on=any")
    _run(*apt, "install", "--yes", "--download-only", "--no-install-recommends", *packages)
    return sorted(folder.glob("cache/archives/*.deb"))


def _run(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        raise DeviceError(f"{command[0]} failed:\n{result.stderr.strip()}\n")
    return result.stdout
