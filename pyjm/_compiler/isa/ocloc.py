"""Intel's graphics compiler, through its offline driver."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from pyjm._compiler.executables import find_program, run_program
from pyjm._compiler.isa import fetch
from pyjm._compiler.isa.code import KernelCode
from pyjm._compiler.isa.xe_listing import read_listing
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.profiles import Profile

# An estimate of when DPC++'s tiles reached the drivers: 22.43 lacks them, and 26.27 has them.
_OLDEST_YEAR = 24
_ADVICE = (
    "On Debian, run `pyjm fetch`. Elsewhere, install intel-ocloc 24.x or later from Intel's GPU "
    "repository. It needs no GPU."
)
_CHATTER = (
    "Compilation from IR",
    "Command was:",
    "Build failed",
    "Build succeeded",
    "error: backend compiler failed",
)


def find_ocloc() -> str:
    fetched = fetch.default_folder() / "bin/ocloc"
    if not os.environ.get("PYJM_OCLOC") and fetched.exists():
        return str(fetched)
    return find_program("ocloc", "PYJM_OCLOC", _ADVICE)


def device_name(profile: Profile) -> str:
    return profile.dpcpp_name.removeprefix("intel_gpu_").replace("_", "-")


def version(profile: Profile) -> str:
    return _version(find_ocloc(), device_name(profile))


@cache
def _version(program: str, device: str) -> str:
    try:
        printed = run_program([program, "--version"])
    except CompileError:
        printed = ""  # old ones have no such flag
    found = re.search(r"^(\d+)\.\d+\S*$", printed, re.MULTILINE)
    if not found or int(found[1]) < _OLDEST_YEAR:
        age = f"is version {found[0]}" if found else "reports no version"
        raise DeviceError(f"{program} {age}, so it is too old for joint_matrix. {_ADVICE}")
    try:
        run_program([program, "ids", device])
    except CompileError:
        raise DeviceError(
            f"ocloc {found[0]} is too old to know {device}. Install a newer one. {_ADVICE}"
        ) from None
    return f"ocloc {found[0]}"


def compile_to_binary(
    modules: Sequence[Path],
    profile: Profile,
    options: str,
    variables: Mapping[str, str] | None = None,
) -> tuple[bytes, str]:
    """The zebin and the log. The modules are linked, and lie in a folder that ocloc may fill."""
    folder = modules[0].parent
    files = [word for module in modules for word in ("-file", module.name)]
    source = ["-spirv_input", *files]
    try:
        if len(modules) > 1:  # `compile` would take them all, and build only the last
            link = [find_ocloc(), "link", *files, "-out_format", "LLVM_BC", "-out", "linked.bc"]
            # `link` takes no device, and assumes one that has no matrices.
            run_program(link, folder, {"IGC_ValidateSPIRVExtensionSupport": "0"})
            source = ["-llvm_input", "-file", "linked.bc"]
        command = [find_ocloc(), "compile", *source, "-device", device_name(profile)]
        command += ["-output", "module", "-output_no_suffix"]
        log = run_program(
            [*command, *(["-options", options] if options else [])], folder, variables
        )
    except CompileError as error:
        raise CompileError(str(error).splitlines()[0], _without_chatter(error.log)) from None
    binary = folder / "module.bin"
    return binary.read_bytes() if binary.exists() else b"", _without_chatter(log)


def _without_chatter(log: str) -> str:
    return "\n".join(line for line in log.splitlines() if line and not line.startswith(_CHATTER))


def build(module: Path, profile: Profile, options: str) -> list[KernelCode]:
    folder = module.parent
    dumps = {
        "IGC_ShaderDumpEnable": "1",
        "IGC_ShaderDumpRegexFilter": r"\.(asm|zeinfo)$",
        "IGC_DumpToCustomDir": str(folder),
    }
    compile_to_binary([module], profile, options, dumps)

    # A kernel that spills is compiled twice. The retry, named HASH_1_simd, is usually the one kept.
    paths = sorted(folder.glob("*.asm"), key=lambda path: "_1_simd" in path.name)
    attempts = [read_listing(path.read_text(errors="replace"), _lanes(path)) for path in paths]
    spills = _final_spills(folder)
    kept = {code.name: code for code in attempts}
    kept |= {code.name: code for code in attempts if code.spill_bytes == spills.get(code.name)}
    return list(kept.values())


def _lanes(listing: Path) -> int | None:
    found = re.search(r"_simd(\d+)_", listing.name)
    return int(found[1]) if found else None


def _final_spills(dump_folder: Path) -> dict[str, int]:
    """The bytes that each kernel spills in the code that the compiler kept."""
    from pyjm._compiler.isa.ze_info import read_ze_info  # slow to import

    return {
        kernel["name"]: kernel["execution_env"].get("spill_size", 0)
        for path in dump_folder.glob("*.zeinfo")
        for kernel in read_ze_info(path.read_bytes()).get("kernels", ())
    }
