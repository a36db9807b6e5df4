"""What a case is made of, read from its ID: its call, types, shape, layout and so on.

Only the report is needed, so this works for merged shards and for reports of earlier releases.
"""

import re
from math import prod

from .model import Record

Traits = dict[str, str]

_TYPE = r"bf16|tf32|fp\d+|u?int\d+|bool"
_LAYOUT = r"row_major|col_major|packed"
# The trait that a part of an ID gives, by its form.
_FORMS = {
    "call": r"load|store",
    "form": r"regular|offset|checked|fallback",
    "use": r"a|b|accumulator",
    "type": _TYPE,
    "shape": r"[\d.]+(x[\d.]+)+",
    "layout": rf"({_LAYOUT})(-({_LAYOUT}))?",
    "memory": r"global|local|annotated",
    "sub-group size": r"sg\d+",
}
_PART = re.compile("|".join(f"(?P<t{index}>{form})" for index, form in enumerate(_FORMS.values())))
_MAD_TYPES = re.compile("_".join([f"({_TYPE})"] * 4))
_OF_AN_OPERAND = re.compile(r"([abcd])_(\w+)")
_BITS = {"bf16": "16", "fp16": "16", "tf32": "32", "bool": "8"}

# A case with one of these is more elaborate than its twin without.
_UNUSUAL = {"local", "annotated", "sg32", "col_major", "offset", "checked"}
_PLAINEST_TYPES = {"fp32", "int32"}  # the others are classes in C++, or share a word
_PLAINEST_VARIANTS = {"padded", "origin", "inside", "exact_fit", "exact", "random"}


def traits_of(record: Record) -> Traits:
    module, *parts = _parts_of(record)
    traits = {"module": module, "rule": record.rule, "device": record.device}
    if module in ("load", "store"):
        traits["call"] = module
    others = 0
    for position, part in enumerate(parts, 1):
        if types := _MAD_TYPES.fullmatch(part):
            names = ("type", "type of B", "type of C", "type of D")
            traits |= dict(zip(names, types.groups(), strict=True))
            continue
        if known := _trait_given_by(part):
            name = known
        elif operand := _OF_AN_OPERAND.fullmatch(part):
            name = f"operand {operand[1]} {_trait_given_by(operand[2]) or 'origin'}"
        elif position == len(parts):
            name = "variant"
        else:
            others += 1
            name = f"part {others}"
        while name in traits:  # as for the second tile of a copy
            name = f"second {name}"
        traits[name] = part
    if element := traits.get("type"):
        traits["bits"] = _BITS.get(element) or re.sub(r"\D", "", element)
    return traits


def _trait_given_by(part: str) -> str | None:
    known = _PART.fullmatch(part)
    return list(_FORMS)[int(str(known.lastgroup)[1:])] if known else None


def _parts_of(record: Record) -> list[str]:
    parts = record.id.split(".")
    if parts[0] == "generated":  # its number says nothing of what a program does
        return [parts[0], record.column]
    if parts[1:2] != ["kernel"]:
        return parts
    # A kernel's name cannot be taken apart, but its cell in the coverage matrix can.
    labels = f"{record.row.partition(': ')[2]} {record.column}"
    labels = re.sub(r"(?<=\d)×(?=\d)", "x", labels)
    return [parts[0], *re.sub("[×+→]", "_", labels).split()]


def complexity_of(record: Record, traits: Traits) -> tuple[bool, int, bool, int, bool, str]:
    """Sorts first the case that is easiest to look into."""
    sides = re.findall(r"\d+", traits.get("shape", ""))
    return (
        traits["module"] == "generated",  # it has few traits, and may have many calls
        sum(_without_operand(value) in _UNUSUAL for value in traits.values()),
        traits.get("variant") not in _PLAINEST_VARIANTS,
        prod(map(int, sides)),
        traits.get("type") not in _PLAINEST_TYPES,
        record.id,
    )


def _without_operand(value: str) -> str:
    """`local` for `d_local`."""
    operand = _OF_AN_OPERAND.fullmatch(value)
    return operand[2] if operand else value
