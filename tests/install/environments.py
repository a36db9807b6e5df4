"""New virtual environments, which see nothing of the one that runs the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_INHERITED_BY_ACCIDENT = ("PYJM_", "PYTEST_", "PYTHONPATH", "OCL_ICD_", "LD_LIBRARY_PATH")


def find_python(version: str) -> str | Path | None:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    named = shutil.which(f"python{version}")
    for candidate in (*pyenv.glob(f"versions/{version}.*/bin/python"), named):
        if candidate and subprocess.run([candidate, "-V"], capture_output=True).returncode == 0:
            return candidate
    return None


def conda_activation() -> list[str]:
    """Words that run a command with PYJM_CXX's conda environment activated. Empty if none."""
    prefix = Path(os.environ.get("PYJM_CXX", "/")).parent.parent
    manager = shutil.which("micromamba") or shutil.which("conda")
    if not manager or not list(prefix.glob("conda-meta/dpcpp_linux-64-*")):
        return []
    return [manager, "run", "--prefix", str(prefix)]


class Environment:
    def __init__(self, home, version=None):
        """`home` also holds its cache and TMPDIR. Lacking `version`, it gets the running Python."""
        self.home = home
        self.prefix = home / "venv"
        python = (version and find_python(version)) or sys.executable
        subprocess.run([python, "-m", "venv", self.prefix], check=True)
        (home / "tmp").mkdir()

    def run(self, program, *arguments, status=0, cwd=None, variables=(), through=()):
        own = {"PYJM_CACHE_DIR": str(self.home / "cache"), "TMPDIR": str(self.home / "tmp")}
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_INHERITED_BY_ACCIDENT)
        }
        done = subprocess.run(
            [*through, self.prefix / "bin" / program, *arguments],
            env=inherited | own | dict(variables),
            cwd=cwd or self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1800,
        )
        assert done.returncode == status, done.stdout[-4000:]
        return done.stdout

    def python(self, code, **how):
        return self.run("python", "-c", code, **how)

    def install(self, *arguments, **how):
        self.run("pip", "install", "--quiet", "--no-compile", *arguments, **how)

    def version_of(self, package):
        return self.python(f"import importlib.metadata as m; print(m.version({package!r}))").strip()
