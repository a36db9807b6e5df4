"""A PVC kernel as two text files, NAME.asm and NAME.yaml, which any later ocloc can assemble."""

import struct
import tempfile
from pathlib import Path

from pyjm._compiler.executables import run_program
from pyjm._compiler.isa import ocloc
from pyjm._compiler.spirv import symbol_of
from pyjm._hardware.profiles import PROFILES

_CODE, _NOTES, _METADATA = 1, 7, 0xFF000011  # the types of their ELF sections
# The assembler learns the device from an ELF note: of kind 1, the product family, which is 1271.
_PVC_NOTE = struct.pack("<III8sI", 8, 4, 1, b"IntelGT", 1271)


def save_listing(folder: Path, name: str, zebin: bytes) -> None:
    with tempfile.TemporaryDirectory(prefix="pyjm-") as scratch:
        Path(scratch, "module.bin").write_bytes(zebin)
        _ocloc("disasm", scratch)
        listing = Path(scratch, f"dump/.text.{symbol_of(name)}.asm").read_text()
        metadata = Path(scratch, "dump/.ze_info").read_text()
    lines = (" ".join(line.partition("//")[0].split()) for line in listing.splitlines())
    kept = [line for line in lines if line not in ("", "illegal")]  # the padding is `illegal`
    heading = f"// {name}, as {ocloc.version(PROFILES['pvc'])} built it for PVC"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.asm").write_text("\n".join([heading, *kept, ""]))
    (folder / f"{name}.yaml").write_text(metadata.rstrip("\0"))


def assemble(folder: Path, name: str) -> bytes:
    """A zebin for the simulator. It lacks the symbols that a real driver would need."""
    code = f".text.{symbol_of(name)}"
    with tempfile.TemporaryDirectory(prefix="pyjm-") as scratch:
        dump = Path(scratch, "dump")
        dump.mkdir()
        (dump / f"{code}.asm").write_text((folder / f"{name}.asm").read_text())
        (dump / ".ze_info").write_text((folder / f"{name}.yaml").read_text())
        (dump / ".note.intelgt.compat").write_bytes(_PVC_NOTE)
        (dump / "sections.txt").write_text(
            f"ElfType 64b\nSection name, Section type\n{code}, {_CODE}\n.ze_info, {_METADATA}\n"
            f".note.intelgt.compat, {_NOTES}\n"
        )
        _ocloc("asm", scratch)
        return next(Path(scratch).rglob("module.bin")).read_bytes()  # 26.27 puts it in dump/


def _ocloc(command: str, folder: str) -> None:
    arguments = [command, "-file", "module.bin", "-dump", "dump", "-device", "pvc"]
    run_program([ocloc.find_ocloc(), *arguments], Path(folder))
