"""A set of cases in words, such as "checked fill, 8- and 16-bit types"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .coverage import natural_order

_MOST_MODULES_NAMED = 5
_ORDER = ("use", "bits", "type", "shape", "layout", "memory", "sub-group size")
_PHRASES = {
    "type": "{}",
    "layout": "{}",
    "call": "{}",
    "memory": "{} memory",
    "device": "on {}",
}


class Condition(NamedTuple):
    trait: str
    values: frozenset[str]
    is_negated: bool = False  # the cases have any value but these


def describe(conditions: Sequence[Condition]) -> str:
    """The first condition is on the module."""
    modules = conditions[0].values
    others = {each.trait: each for each in conditions[1:] if not each.is_negated}
    subject = _listed(modules) if len(modules) <= _MOST_MODULES_NAMED else f"{len(modules)} modules"
    if call := others.pop("call", None):  # loads and stores occur in other modules than their own
        subject = _listed(call.values) + ("" if modules == call.values else f" (in {subject})")
    if form := others.pop("form", None):
        subject = f"{_listed(form.values)} {subject}"
    exceptions = [each for each in conditions if each.is_negated]
    in_order = [*sorted(others.values(), key=_place_in_the_sentence), *exceptions]
    return ", ".join([subject, *map(_phrase, in_order)])


def _place_in_the_sentence(condition: Condition) -> int:
    return _ORDER.index(condition.trait) if condition.trait in _ORDER else len(_ORDER)


def _phrase(condition: Condition) -> str:
    trait, values = condition.trait, condition.values
    if trait == "bits":
        words = f"{_listed(f'{bits}-' for bits in values)}bit types"
    elif trait == "use":
        words = f"{_listed(use.upper() if len(use) == 1 else use for use in values)} tiles"
    elif trait.startswith(("part ", "operand ")):  # the value speaks for itself
        words = _listed(values)
    else:
        listed = _listed(
            value.removeprefix("sg") if "sub-group" in trait else value for value in values
        )
        noun = f"{trait}s" if len(values) > 1 and trait in ("variant", "shape", "rule") else trait
        words = _PHRASES.get(trait, f"{noun} {{}}").format(listed)
    return f"except {words}" if condition.is_negated else words


def _listed(values: Iterable[str]) -> str:
    *first, last = sorted(values, key=natural_order)
    return f"{', '.join(first)} and {last}" if first else last
