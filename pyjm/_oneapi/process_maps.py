"""Which libraries this process has loaded, according to Linux."""

from pathlib import Path

PROCESS_MAPS = Path("/proc/self/maps")


def mapped_libraries() -> set[Path]:
    """Other mapped files are among them too. A path is a line's last field, and may hold spaces."""
    lines = PROCESS_MAPS.read_text(errors="replace").splitlines()
    return {Path(line[line.index("/") :]) for line in lines if "/" in line}
