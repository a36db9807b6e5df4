"""A generated program, or a part of one, and the case ID that names it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from ..oracle.combinations import Engine
from ..oracle.exactness import first_inexact
from ..oracle.programs import (
    Access,
    Block,
    Branch,
    Fill,
    Loop,
    Program,
    Statement,
    Store,
    Variable,
    reads,
    walk,
    writes,
)
from .accesses import plain
from .drafts import Draft, draft_of

_ID = re.compile(r"generated\.(0|[1-9][0-9]{0,39})(?:\.([0-9a-f]{1,200})-([0-9a-f]{1,200}))?")
_KERNEL_ID = re.compile(r"generated\.kernel\.generated_(\w+)")

Numbers = frozenset[int]  # of statements


@dataclass(frozen=True)
class Variant:
    """Its ID is `generated.NUMBER`, or for a part `generated.NUMBER.KEPT-SIMPLIFIED`.

    The last two are sets of statements, as hexadecimal masks. A loop or a branch that is not kept
    gives way to its contents. The opening of the draft is always kept, as far as it is needed.
    """

    engine: Engine
    number: int
    kept: Numbers | None = None  # all
    simplified: Numbers = frozenset()

    @property
    def id(self) -> str:
        if self.kept is None:
            return f"generated.{self.number}"
        return f"generated.{self.number}.{_mask(self.kept)}-{_mask(self.simplified)}"

    @property
    def draft(self) -> Draft:
        return draft_of(self.engine, self.number)

    @cached_property
    def program(self) -> Program:
        draft = self.draft
        statements = tuple(map(self._call, draft.opening)) + self._part(draft.body + draft.closing)
        return Program(draft.sub_group_size, _without_dead_calls(statements, frozenset())[0])

    @property
    def is_valid(self) -> bool:
        """A part may store nothing, or lack a remainder that kept its values small."""
        return bool(self.program.calls) and first_inexact(self.program.statements, {}) is None

    def _call(self, call: Statement) -> Statement:
        return simplest(call) if call.number in self.simplified else call

    def _part(self, block: Block) -> Block:
        part: list[Statement] = []
        for each in block:
            is_kept = self.kept is None or each.number in self.kept
            if isinstance(each, Loop):
                body = self._part(each.body)
                part += [replace(each, body=body)] if is_kept else body
            elif isinstance(each, Branch):
                then, other = self._part(each.then), self._part(each.otherwise)
                part += [replace(each, then=then, otherwise=other)] if is_kept else then + other
            elif is_kept:
                part.append(self._call(each))
        return tuple(part)

    def canonical(self) -> "Variant":
        """The same program, under an ID that names only the statements that it has."""
        present = frozenset(each.number for each in walk(self.program.statements))
        return replace(self, kept=present, simplified=self.simplified & present)


def variant_named(engine: Engine, case_id: str) -> Variant | None:
    """Also takes the ID that --compile-only gives to its kernel."""
    if match := _KERNEL_ID.fullmatch(case_id):
        case_id = f"generated.{match[1].replace('_', '.', 1).replace('_', '-')}"
    if not (match := _ID.fullmatch(case_id)):
        return None
    number, kept, simplified = match.groups()
    variant = Variant(engine, int(number))
    if kept:
        variant = replace(variant, kept=_numbers(kept), simplified=_numbers(simplified))
    return variant if variant.id == case_id and variant.is_valid else None


def simplest(call: Statement) -> Statement:
    if isinstance(call, Access):
        return plain(call)
    return replace(call, window=None, is_constant=True) if isinstance(call, Fill) else call


def _mask(numbers: Numbers) -> str:
    return f"{sum(1 << number for number in numbers):x}"


def _numbers(mask: str) -> Numbers:
    bits = int(mask, 16)
    return frozenset(number for number in range(bits.bit_length()) if bits >> number & 1)


def _without_dead_calls(
    block: Block, live: frozenset[Variable]
) -> tuple[Block, frozenset[Variable]]:
    """Takes the tiles that are read after the block, and returns those that are read from it on.

    Like a compiler, it does not know which way a branch goes, or whether a loop runs at all.
    """
    kept: list[Statement] = []
    for each in reversed(block):
        if isinstance(each, Loop):
            body, needed = _without_dead_calls(each.body, live)
            while not needed <= live:  # the next trip reads these
                live |= needed
                body, needed = _without_dead_calls(each.body, live)
            kept += [replace(each, body=body)] if body else []
        elif isinstance(each, Branch):
            then, needed = _without_dead_calls(each.then, live)
            otherwise, live = _without_dead_calls(each.otherwise, live)
            live |= needed
            kept += [replace(each, then=then, otherwise=otherwise)] if then or otherwise else []
        elif isinstance(each, Store) or live.intersection(writes(each)):
            live = live.difference(writes(each)).union(reads(each))
            kept.append(each)
    return tuple(reversed(kept)), live
