"""pyjm isa: exits 0 if every kernel of the file became machine code, and 1 if not."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from pyjm._compiler.isa.build import compiler_version
from pyjm._compiler.isa.report import json_report, kernel_table
from pyjm._errors import CompileError
from pyjm._hardware.profiles import profile_named
from pyjm._kernel.source_file import SourceFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="kernels or a program in C++, or a .spv module")
    add("--arch", default="pvc", help="architecture profile (default: pvc)")
    add("--kernel", action="append", metavar="NAME", help="only this kernel; may be repeated")
    add("--instantiate", action="append", default=[], metavar="EXPR", help="as in 'gemm<8, 16>'")
    add("--sub-group-size", type=int, metavar="N", help="build every kernel at this size")
    add("--large-registers", action="store_true", help="256 registers a thread, not 128")
    add("-D", dest="macros", action="append", default=[], metavar="NAME[=VALUE]")
    add("-I", dest="folders", action="append", default=[], type=Path, metavar="FOLDER")
    add("--asm", action="store_true", help="add each kernel's listing")
    add("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    profile = profile_named(args.arch)
    file = SourceFile(
        args.file,
        profile,
        macros=args.macros,
        include_folders=args.folders,
        instantiations=args.instantiate,
        sub_group_size=args.sub_group_size,
        large_registers=args.large_registers,
    )
    compiler = compiler_version(profile.name)
    kernels = file.kernels(args.kernel)

    if not args.json:
        print(f"{args.file} for {profile.name}, by {compiler}")
        if kernels.has_pyjm_functions:
            print("Built as by pyjm.Kernel: DPC++'s names are pyjm's functions, with workarounds.")
    results = {}
    for symbol, result in file.build(kernels.images):
        results[symbol], name = result, kernels.names[symbol]
        if isinstance(result, CompileError):
            print(f"\npyjm: {name} did not build: {result}", file=sys.stderr)
        elif not args.json:
            print(f"\n{kernel_table(replace(result, name=name), profile, with_listing=args.asm)}")
    if args.json:
        print(json_report(results, kernels.names, profile, compiler, with_listing=args.asm))
    has_failed = any(isinstance(result, CompileError) for result in results.values())
    return 1 if has_failed else 0
