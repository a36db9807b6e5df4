"""What `pyjm isa` says about machine code, as a table or as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from pyjm._compiler.isa.code import Counts, KernelCode
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Family, Profile, profile_named

_JSON_FORMAT = 1
# The fields of Counts that are reported, and what the table calls them.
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


@dataclass(frozen=True, kw_only=True, repr=False)
class KernelReport(KernelCode):
    """What `Kernel.isa` returns. It prints as the table of `pyjm isa`."""

    arch: str
    compiler: str

    def __repr__(self) -> str:
        return kernel_table(self, profile_named(self.arch), with_listing=False)


def kernel_table(code: KernelCode, profile: Profile, *, with_listing: bool) -> str:
    loop_title = "main loop" if code.main_loop else ""
    lines = [code.name, _row("", "kernel", loop_title)]
    for field, label in _labels(profile).items():
        in_loop = getattr(code.main_loop, field) if code.main_loop else ""
        row = _row(label, getattr(code.total, field), in_loop)
        if field == "mads" and code.mad_instructions:
            row += f"  ({', '.join(code.mad_instructions)})"
        lines.append(row)
    if code.registers is not None:
        lines.append(
            f"  sub-group {code.sub_group_size}, {code.registers} registers, "
            f"{code.spill_bytes} bytes spilled, {code.private_bytes} bytes of private memory"
        )
    if with_listing:
        lines += ["", code.listing]
    return "\n".join(lines)


def json_report(
    results: Mapping[str, KernelCode | CompileError],
    readable_names: Mapping[str, str],
    profile: Profile,
    compiler: str,
    *,
    with_listing: bool,
) -> str:
    kernels = [
        _record(name, result, profile, with_listing) | {"readable_name": readable_names[name]}
        for name, result in results.items()
    ]
    report = {"format": _JSON_FORMAT, "arch": profile.name, "compiler": compiler}
    return json.dumps({**report, "kernels": kernels}, indent=2)


def _labels(profile: Profile) -> dict[str, str]:
    return _AMX_LABELS if profile.family == Family.AMX else _GPU_LABELS


def _row(label: str, in_kernel: int | str, in_loop: int | str) -> str:
    return f"  {label:22}{in_kernel:>7}{in_loop:>11}".rstrip()


def _record(
    name: str, result: KernelCode | CompileError, profile: Profile, with_listing: bool
) -> dict[str, object]:
    if isinstance(result, CompileError):
        return {"name": name, "built": False, "error": str(result)}
    record = {"name": name, "built": True, **asdict(result)}
    record["total"] = _reported_counts(result.total, profile)
    if result.main_loop:
        record["main_loop"] = _reported_counts(result.main_loop, profile)
    if not with_listing:
        del record["listing"]
    return record


def _reported_counts(counts: Counts, profile: Profile) -> dict[str, int]:
    return {field: getattr(counts, field) for field in _labels(profile)}
