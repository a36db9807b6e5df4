"""How a case failed, in words that are the same for all cases that failed in that way."""

import re
from typing import NamedTuple

from . import wording
from .model import Record

# A case that meets several is counted under the last, as docs/compiler-faults.md counts it.
_FAULT = r"(Known|Possible) compiler fault \[(?:[\w-]+, )*([\w-]+)\]"
# A generated program may meet several faults, and show its cause only when it has been shrunk.
_NAMED_FAULT = re.compile(rf"(?:\A|\nThat gives: ){_FAULT}")
_ERROR_LINE = re.compile(
    r"(?:error|assertion)\b:? *(?:in (?:function|kernel) [^:]*: *)*(.{8,})", re.I
)
_COMPILER_CRASH = re.compile(r"\A\S+ crashed \([^)]*\)")
# The rest of such a name spells out the tile, which is the traits' business.
_MISSING_BUILTIN = re.compile(r"undefined reference to `__builtin_sp\w+?v_([A-Za-z]+)")
# What differs from case to case: quoted and mangled names, and numbers other than a signal's.
_PARTICULARS = re.compile(r"`[^`']*['`]|'[^']*'|\b\w+(?:_\w+){4,}\b|(?<!signal )\b\d\w*")
_LONGEST = 160


class Symptom(NamedTuple):
    words: str
    names_the_cause: bool = False  # otherwise, different faults may lie behind it


def symptom_of(record: Record) -> Symptom:
    if faults := _NAMED_FAULT.findall(record.message):
        certainty, name = min(faults, key=lambda fault: fault[0] != "Known")
        return Symptom(f"{certainty.lower()} compiler fault {name}", names_the_cause=True)
    if record.excuse:  # which fails a strict run
        return Symptom(wording.excuse(record).partition("\n")[0], names_the_cause=True)
    if record.stage == "unproven":
        return Symptom("no proof that the kernel ran", names_the_cause=True)
    if record.stage == "launch":
        return Symptom("the kernel did not reach its end")
    # Release 0.1 recorded no stage.
    if record.stage == "result" or (not record.stage and record.cell_map):
        is_stray = "guard cells were written" in record.message
        return Symptom("writes outside the tile" if is_stray else "wrong result")
    headline = record.message.partition("\n")[0]
    is_build = record.stage in ("source", "build")
    if is_build and (crash := _COMPILER_CRASH.search(record.log)):  # which says no more than that
        return Symptom(f"the build failed: {crash[0]}")
    if is_build and (error := _ERROR_LINE.search(f"{record.message}\n{record.log}")):
        verb = "crashed" if record.outcome == "crash" else "failed"
        builtin = _MISSING_BUILTIN.match(error[1])
        complaint = f"the compiler lacks that {builtin[1]}" if builtin else _in_general(error[1])
        return Symptom(f"the build {verb}: {complaint}", names_the_cause=True)
    return Symptom(_in_general(headline) or record.outcome)


def _in_general(text: str) -> str:
    return _PARTICULARS.sub("…", text).strip()[:_LONGEST]
