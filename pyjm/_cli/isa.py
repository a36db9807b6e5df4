"""pyjm isa: exits 0 if every kernel of the file became machine code, and 1 if not."""

import argparse
import json
import re
import sys
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from pyjm._compiler import user_headers
from pyjm._compiler.images import Image
from pyjm._compiler.isa.build import compiler_version, machine_code
from pyjm._compiler.isa.code import Counts, KernelCode
from pyjm._compiler.source import LARGE_REGISTERS
from pyjm._compiler.spirv import entry_points, require_whole
from pyjm._devices.backends import NATIVE
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Profile, profile_named

_FORMAT = 1
_PLACEHOLDER = "pyjm_isa_placeholder"
_GPU_LABELS = {
    "mads": "dpas",
    "block_loads": "2D block loads",
    "block_stores": "2D block stores",
    "block_prefetches": "2D block prefetches",
    "other_loads": "slower global loads",
    "other_stores": "slower global stores",
    "local_loads": "local loads",
    "local_stores": "local stores",
}
_AMX_LABELS = {"mads": "tile products", "block_loads": "tile loads", "block_stores": "tile stores"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="free-function kernels in C++, or a .spv module")
    add("--arch", default="pvc", help="architecture profile (default: pvc)")
    add("--kernel", action="append", metavar="NAME", help="only this kernel; may be repeated")
    add("--instantiate", action="append", default=[], metavar="EXPR", help="as in 'gemm<8, 16>'")
    add("--sub-group-size", type=int, metavar="N", help="build every kernel at this size")
    add("--large-registers", action="store_true", help="256 registers a thread, not 128")
    add("-D", dest="macros", action="append", default=[], metavar="NAME[=VALUE]")
    add("-I", dest="folders", action="append", default=[], type=Path, metavar="FOLDER")
    add("--asm", action="store_true", help="add each kernel's listing")
    add("--json", action="store_true", help="print the result as JSON")


def _translate(args: argparse.Namespace, profile: Profile) -> dict[str, Image]:
    content = args.file.read_bytes()  # an unreadable file is reported by its own name
    if args.file.suffix == ".spv":
        require_whole(content)
        return dict.fromkeys(entry_points(content), Image(content))
    from pyjm._compiler.translation import translate_to_images  # loads the SYCL runtime

    path = str(args.file.absolute())
    if '"' in path or "\n" in path:
        raise ValueError(f"C++ cannot include {path!r}, for its quote or line break. Rename it.")
    options = [f"-D{macro}" for macro in args.macros]
    options += [f"-I{folder.absolute()}" for folder in args.folders]
    lanes = args.sub_group_size
    if lanes is not None:
        if lanes not in profile.sub_group_sizes:
            sizes = " or ".join(map(str, profile.sub_group_sizes))
            raise ValueError(f"{profile.name} has no tiles at sub-group size {lanes}. Use {sizes}.")
        options.append(f"-fsycl-default-sub-group-size={lanes}")  # overrides a kernel's own
    include = f'#include "{path}"'
    source = NATIVE.source(
        # The placeholder gives the compiler something to write when the file has no kernel.
        f"{include} {user_headers.stamp(include, options)}\nPYJM_KERNEL(1) {_PLACEHOLDER}() {{}}",
        arch=profile.name,
        sub_group_size=lanes or profile.sub_group_size,
        options=options,
    )
    try:
        modules = translate_to_images(replace(source, instantiations=tuple(args.instantiate)))
    except CompileError as error:
        if not re.search(rb"\bint\s+main\s*\(", content):
            raise
        raise CompileError(
            f"{args.file} is a whole program, and only free-function kernels can be compiled here. "
            "Run it with SYCL_DUMP_IMAGES=1, and name a .spv file that it leaves.",
            next((line for line in error.log.splitlines() if "error:" in line), ""),
        ) from None
    return {name: module for name, module in modules.items() if name != _PLACEHOLDER}


def _select(modules: dict[str, Image], args: argparse.Namespace) -> list[str]:
    if not modules:
        raise ValueError(
            f"{args.file} has no kernel. Declare one as PYJM_KERNEL(1) name(...) or with the "
            "nd_range_kernel property, and name a template's with --instantiate."
        )
    if unknown := [name for name in args.kernel or () if name not in modules]:
        raise ValueError(f"{args.file} has no kernel {unknown[0]!r}. It has: {', '.join(modules)}.")
    return sorted(set(args.kernel or modules))


def _record(code: KernelCode, labels: dict[str, str], with_listing: bool) -> dict[str, object]:
    def counted(counts: Counts | None) -> dict[str, int] | None:
        return {field: getattr(counts, field) for field in labels} if counts else None

    record = asdict(code) | {"total": counted(code.total), "main_loop": counted(code.main_loop)}
    if not with_listing:
        del record["listing"]
    return {"name": code.name, "built": True, **record}


def _print(code: KernelCode, labels: dict[str, str], with_listing: bool) -> None:
    print(f"\n{code.name}")
    print(f"  {'':22}{'kernel':>7}{'main loop' if code.main_loop else '':>11}".rstrip())
    for field, label in labels.items():
        in_loop = getattr(code.main_loop, field) if code.main_loop else ""
        mnemonics = ", ".join(code.mad_instructions)
        note = f"  ({mnemonics})" if field == "mads" and mnemonics else ""
        print(f"  {label:22}{getattr(code.total, field):7}{in_loop:11}".rstrip() + note)
    if code.registers is not None:
        print(
            f"  sub-group {code.sub_group_size}, {code.registers} registers, "
            f"{code.spill_bytes} bytes spilled, {code.private_bytes} bytes of private memory"
        )
    if with_listing:
        print(f"\n{code.listing}")


def run(args: argparse.Namespace) -> int:
    profile = profile_named(args.arch)
    is_amx = profile.family == "amx"
    if args.large_registers and is_amx:
        raise ValueError(f"--large-registers is for GPUs, and {profile.name} is a CPU. Drop it.")
    if not args.file.is_file():
        raise ValueError(f"{args.file} is not a file. Name a C++ source or a .spv module.")
    if absent := [folder for folder in args.folders if not folder.is_dir()]:
        raise ValueError(f"-I {absent[0]} is not a folder. Name one that holds headers.")
    compiler = compiler_version(profile.name)
    modules = _translate(args, profile)
    names = _select(modules, args)
    options = LARGE_REGISTERS if args.large_registers else ""
    labels = _AMX_LABELS if is_amx else _GPU_LABELS
    build = cache(lambda image: machine_code(replace(image, driver_options=options), profile.name))

    if not args.json:
        print(f"{args.file} for {profile.name}, by {compiler}")
    records: list[dict[str, object]] = []
    for name in names:
        try:
            code = build(modules[name])[name]
        except CompileError as error:
            records.append({"name": name, "built": False, "error": str(error)})
            print(f"\npyjm: {name} did not build: {error}", file=sys.stderr)
            continue
        records.append(_record(code, labels, args.asm))
        if not args.json:
            _print(code, labels, args.asm)
    if args.json:
        report = {"format": _FORMAT, "arch": profile.name, "compiler": compiler, "kernels": records}
        print(json.dumps(report, indent=2))
    return int(not all(record["built"] for record in records))
