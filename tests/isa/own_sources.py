"""The sources of the whole-array operations, for compiling them without a device."""

from functools import partial

from pyjm._arrays.copy import copy_source
from pyjm._compiler.source import Source
from pyjm._hardware.profiles import profile_named
from pyjm._matmul.direct import direct_source, direct_tuning
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.staged import staged_source
from pyjm._matmul.tuning import engine_tuning
from pyjm._scan.group_scan import group_scan_source
from pyjm._scan.launch import scan_source

_OPERANDS = [(name, name) for name in ("bf16", "fp16", "tf32")] + [
    (a, b) for a in ("int8", "uint8") for b in ("int8", "uint8")
]


def native_matmul_sources(arch: str) -> dict[str, Source]:
    """Every operand type in every tuning, plain and with the whole epilogue. Ragged is the same."""
    profile, sources = profile_named(arch), {}
    for a, b in _OPERANDS:
        math = "int32" if "int8" in a else "fp32"
        plain, fused = (
            ProductTypes(a, b, math, math),
            ProductTypes(a, b, "fp32", "bf16", "fp16", True),
        )
        if (staged := engine_tuning(profile, plain)) is None:
            continue
        routes = {"staged": partial(staged_source, staged)}
        if profile.has_block_io:
            routes["direct.row_major"] = partial(direct_source, direct_tuning(staged, False))
            if staged.packs_b:
                routes["direct.packed"] = partial(direct_source, direct_tuning(staged, True))
        for name, source_for in routes.items():
            sources[f"{a}.{b}.{name}.plain"] = source_for(plain, arch)
            sources[f"{a}.{b}.{name}.fused"] = source_for(fused, arch)
        if (a, b) == ("int8", "int8"):
            wide = fused._replace(has_wide_total=True)
            sources[f"{a}.{b}.staged.wide"] = staged_source(staged, wide, arch)
    return sources


def other_sources() -> dict[str, Source]:
    """Copies and scans, which use no tiles. The scans cover each way of encoding a type."""
    scans = [("std::int32_t", "plus"), ("std::uint8_t", "maximum"), ("std::int64_t", "multiplies")]
    scans += [
        ("pyjm::half", "plus"),
        ("float", "minimum"),
        ("double", "plus"),
        ("bool", "logical_or"),
    ]
    return {
        "copy": copy_source(),
        "scan.bf16.plus": scan_source("pyjm::bfloat16", "plus"),
        **{f"scan.{cxx}.{op}": scan_source(cxx, op) for cxx, op in scans},
        **{f"group_scan.{cxx}.{op}": group_scan_source(cxx, op, 2, 16) for cxx, op in scans},
    }
