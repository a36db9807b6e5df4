"""Why the SYCL runtime refused a kernel of a program under `pyjm run`.

sycl_src/compat/run/exceptions.cpp lists the runtime's exceptions. Those name a tile or a mad, but
no line. The lines come from the calls of the markers in <pyjm/checks/requirements.hpp>.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyjm import _cxx_rules
from pyjm._compiler.spirv_calls import calls_in_program
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.verdict import Finding

# What a program gets when it asks for the bundle of such a kernel. This one names no tile.
_NO_BUNDLE = "Kernel is incompatible with all devices"
_FAILED_BUILD = "The program was built for"


@dataclass(frozen=True)
class _Requirement:
    """A tile, with one type and two sizes, or a mad, with four types and M, N and K."""

    types: tuple[str, ...]
    sizes: tuple[int, ...]
    use: str | None = None

    def finding(self, profile: Profile) -> Finding:
        if self.use is None:
            a, b, c, d = self.types
            return wording.missing_mad(profile, (a, b, c, d), *self.sizes)
        rows, cols = self.sizes
        tile = Access(profile, ELEMENTS[self.types[0]], 0, use=self.use, shape=(rows, cols))
        return wording.explain(wording.Rule.COMBINATION, tile)


@dataclass(frozen=True)
class _Call:
    file: str
    line: int
    operation: str
    requirement: _Requirement

    def finding(self, profile: Profile) -> Finding:
        found = self.requirement.finding(profile)
        place = f"{self.file}:{self.line}: joint_matrix_{self.operation}"
        return replace(found, message=f"{place}: {found.message}")


def refused_calls(exceptions: Sequence[str], executable: Path, profile: Profile) -> list[Finding]:
    """One finding for each call that made the runtime refuse a kernel, in the source's order."""
    named = list(filter(None, map(_requirement_named_in, exceptions)))
    wants_all = any(_NO_BUNDLE in text for text in exceptions)
    if not named and not wants_all:
        return []
    marked = [each for each in _marked(executable) if wants_all or each[0] in named]
    calls = {call for _, call in marked if call}
    in_order = sorted(calls, key=lambda call: (call.file, call.line, repr(call)))
    findings = [call.finding(profile) for call in in_order]
    placed = {call.requirement for call in calls}
    for requirement in dict.fromkeys([*named, *(requirement for requirement, _ in marked)]):
        if requirement not in placed:
            found = requirement.finding(profile)
            findings.append(replace(found, fix=f"{found.fix} Build with -O2 to see the line."))
    return findings


def as_caught(refusal: Finding) -> Finding:
    outcome = "The kernel did not run, and the program caught the exception."
    return replace(refusal, fix=f"{refusal.fix} {outcome}")


def failed_build(exceptions: Sequence[str]) -> str | None:
    """One line on a kernel that the CPU's driver could not build, if there was one."""
    log = next((text for text in exceptions if text.startswith(_FAILED_BUILD)), None)
    if log is None:
        return None
    missing = re.search(r"Symbols not found: \[ (.*?) \]", log)
    cause = f", because it lacks {missing[1]}" if missing else ""
    return (
        f"the CPU device could not build a kernel{cause}. If the kernel is for a GPU only, build "
        "the program with icpx and run it under `pyjm simulate`."
    )


def _requirement_named_in(exception: str) -> _Requirement | None:
    if not re.match(r"joint_matrix(_mad function)? with parameters", exception):
        return None
    types = tuple(re.findall(r"matrix_type::s?(\w+)", exception))  # its int8 is sint8
    if not types or not ELEMENTS.keys() >= set(types):  # from code that was built without pyjm
        return None
    sizes = {name: int(size) for name, size in re.findall(r"(\w+)=(\d+)", exception)}
    if use := re.search(r"use::(\w+)", exception):
        return _Requirement(types, (sizes["Rows"], sizes["Cols"]), use[1])
    return _Requirement(types, (sizes["M"], sizes["N"], sizes["K"]))


def _marked(executable: Path) -> Iterator[tuple[_Requirement, _Call | None]]:
    """Without optimisation, a marker's arguments are no constants, and its call is not known."""
    elements = _cxx_rules.ELEMENT_BY_CODE
    for name, arguments in calls_in_program(executable.read_bytes(), r"missing_(tile|mad)_marker"):
        codes = [int(code) for code in re.findall(r"Lm(\d+)E", name)]  # its template arguments
        if "missing_mad_marker" in name:
            operation = "mad"
            requirement = _Requirement(tuple(elements[c] for c in codes[:4]), tuple(codes[4:]))
        else:
            operation, use = (
                _cxx_rules.OPERATION_BY_CODE[codes[0]],
                _cxx_rules.USE_BY_CODE[codes[2]],
            )
            requirement = _Requirement((elements[codes[1]],), tuple(codes[3:]), use)
        match arguments:
            case [str(file), int(line)]:
                yield requirement, _Call(file, line, operation, requirement)
            case _:
                yield requirement, None
