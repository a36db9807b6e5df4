"""The sources of the whole-array operations, for compiling them without a device."""

from dataclasses import replace
from functools import partial

from pyjm._arrays.copy import copy_source
from pyjm._compiler.source import Source
from pyjm._hardware.profiles import profile_named
from pyjm._matmul.direct import direct_source, direct_tuning, skinny_tuning
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.staged import staged_source
from pyjm._matmul.tuning import engine_tuning
from pyjm._scan.group_scan import group_scan_source
from pyjm._scan.launch import scan_source

_OPERANDS = [(name, name) for name in ("bf16", "fp16", "tf32")] + [
    (a, b) for a in ("int8", "uint8") for b in ("int8", "uint8")
]
_SKINNY = {"one_row": (1, 4096), "few_rows": (16, 4096), "few_cols": (4096, 8)}


def _b_layouts(engine):
    yield "row_major", replace(engine, packs_b=False)
    if engine.packs_b:
        yield "packed", engine


def native_matmul_sources(arch: str) -> dict[str, Source]:
    """Every operand type in every tuning, plain and with the whole epilogue. Ragged is the same."""
    profile, sources = profile_named(arch), {}
    for a, b in _OPERANDS:
        math = "int32" if "int8" in a else "fp32"
        plain, fused = (
            ProductTypes(a, b, math, math),
            ProductTypes(a, b, "fp32", "bf16", "fp16", True, scales="fp32"),
        )
        if (staged := engine_tuning(profile, plain)) is None:
            continue
        routes = {"staged": partial(staged_source, staged)}
        for layout, engine in _b_layouts(staged) if profile.has_block_io else ():
            routes[f"direct.{layout}"] = partial(direct_source, direct_tuning(engine, profile))
            if a == b and a in ("bf16", "tf32", "int8"):  # one type of each size
                for name, shape in _SKINNY.items():
                    skinny = skinny_tuning(engine, *shape)
                    sources[f"{a}.{b}.{name}.{layout}.fused"] = direct_source(skinny, fused, arch)
            storing = direct_tuning(engine, profile, stores_tiles=True)
            sources[f"{a}.{b}.direct.{layout}.stored"] = direct_source(storing, plain, arch)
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
