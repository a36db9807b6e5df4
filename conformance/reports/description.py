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
    modules, *others = conditions
    subject = _listed(modules.values)
    if len(modules.values) > _MOST_MODULES_NAMED:
        subject = f"{len(modules.values)} modules"
    phrases = []
    for condition in sorted(others, key=_place_in_the_sentence):
        if condition.trait == "form" and not condition.is_negated:
            subject = f"{_listed(condition.values)} {subject}"
        elif not (condition.trait == "call" and condition.values == modules.values):
            phrases.append(_phrase(condition))
    return ", ".join([subject, *phrases])


def _place_in_the_sentence(condition: Condition) -> tuple[bool, int]:
    trait = condition.trait
    return condition.is_negated, _ORDER.index(trait) if trait in _ORDER else len(_ORDER)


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
