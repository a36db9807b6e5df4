"""What the stand-in driver asks for: SPIR-V built by ocloc, and decoded. Both are cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pyjm._compiler import cache as disk
from pyjm._compiler.client import driver_environment
from pyjm._compiler.executables import run_program
from pyjm._compiler.isa import ocloc
from pyjm._errors import CompileError
from pyjm._hardware.profiles import PROFILES

_PVC = PROFILES["pvc"]
_DECODER_FILES = ("listing.py", "program_text.py", "zebin.py")


def build(options: str, modules: Sequence[bytes]) -> dict[str, bytes]:
    """The compiler's `log`, the `binary` and its `program` text."""
    digests = [hashlib.sha256(module).hexdigest() for module in modules]
    key = (digests, options.split(), driver_environment())
    built = _cached(key, lambda: _compile(options, modules))
    return load(built["binary"]) | built  # so the log is the compiler's


def load(binary: bytes) -> dict[str, bytes]:
    """The same for a module that is already machine code. Its log is empty."""
    key = (hashlib.sha256(binary).hexdigest(), _decoder_digest())
    return {"binary": binary} | _cached(key, lambda: _decode(binary))


def _cached(key_parts: object, make: Callable[[], dict[str, bytes]]) -> dict[str, bytes]:
    key = disk.key_of("simulator", os.environ["PYJM_SIMULATOR_COMPILER"], key_parts)
    entry = disk.read(key)
    if entry is None:
        entry = make()
        disk.write(key, entry)
    return entry


def _compile(options: str, modules: Sequence[bytes]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="pyjm-") as folder:
        paths = [Path(folder, f"{number}.spv") for number in range(len(modules))]
        for path, module in zip(paths, modules, strict=True):
            path.write_bytes(module)
        binary, log = ocloc.compile_to_binary(paths, _PVC, options)
    return {"binary": binary, "log": log.encode()}


def _decode(binary: bytes) -> dict[str, bytes]:
    # These take longer to import than a cached module takes to load.
    from elftools.common.exceptions import ELFError

    from pyjm._simulator.program_text import program_text
    from pyjm._simulator.zebin import Zebin

    try:
        module = Zebin(binary)
    except (ELFError, StopIteration):
        raise CompileError(
            "the simulator loads only a zebin that was built for PVC alone."
        ) from None
    renamed, files = module.with_short_names()  # ocloc names each listing after its section
    with tempfile.TemporaryDirectory(prefix="pyjm-") as name:
        folder = Path(name)
        (folder / "module.bin").write_bytes(renamed)
        arguments = ["disasm", "-file", "module.bin", "-dump", "dump", "-device", "pvc"]
        run_program([ocloc.find_ocloc(), *arguments], folder)
        listings = {
            section: (folder / f"dump/{file}.asm").read_text() for section, file in files.items()
        }
    return {"log": b"", "program": program_text(module, listings).encode()}


@cache
def _decoder_digest() -> str:
    """An edit to the decoder must not leave what it decoded before in use."""
    sources = [Path(__file__).with_name(name) for name in _DECODER_FILES]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
