"""The smaller programs that shrinking tries, in the order in which it tries them."""

from collections.abc import Iterator
from dataclasses import replace

from ..oracle.programs import Program, Statement, Store, reads, walk, writes
from .variants import Numbers, Variant, simplest


def size_of(program: Program) -> tuple[int, int]:
    """Its statements, and then those of them that have a simpler form."""
    statements = list(walk(program.statements))
    return len(statements), sum(simplest(each) != each for each in statements)


def smaller_variants(failing: Variant, wrong_matrix: str | None) -> Iterator[Variant]:
    """Each is legal, exact and smaller. The likeliest to fail, and the smallest, come first."""
    failing = failing.canonical()
    limit = size_of(failing.program)
    seen = set()
    for guesses in _guesses(failing, wrong_matrix):
        valid = [each.canonical() for each in guesses if each.is_valid]
        for each in sorted(valid, key=lambda each: size_of(each.program)):
            if size_of(each.program) < limit and each.id not in seen:
                seen.add(each.id)
                yield each


def _guesses(failing: Variant, wrong_matrix: str | None) -> Iterator[list[Variant]]:
    stores = [each for each in failing.program.calls if isinstance(each, Store)]
    numbers = [each.number for each in walk(failing.program.statements)]
    everything = frozenset(numbers)

    def keeping(kept: Numbers) -> Variant:
        return replace(failing, kept=kept)

    def leading_to(ends: list[Store]) -> Variant:
        return keeping(everything - {each.number for each in stores if each not in ends})

    def alone(program: Program) -> list[Variant]:
        return [keeping(_with_its_stores(failing, call)) for call in program.calls]

    if culprits := [each for each in stores if each.matrix.name == wrong_matrix]:
        yield alone(leading_to(culprits).program)
        yield [leading_to(culprits)]
    else:
        yield alone(failing.program)
    yield [leading_to([each]) for each in stores if not culprits or each in culprits]
    yield [replace(failing, simplified=everything)]
    # Delta debugging: leave out each half of the statements, then each quarter, and so on.
    length = len(numbers)
    while length > 1:
        length = -(-length // 2)
        runs = (numbers[start : start + length] for start in range(0, len(numbers), length))
        yield [keeping(everything.difference(run)) for run in runs]
    yield [replace(failing, simplified=failing.simplified | {number}) for number in numbers]


def _with_its_stores(failing: Variant, call: Statement) -> Numbers:
    """The call, and the stores at the end of the draft that show what it wrote."""
    stores = [each for each in failing.draft.closing if reads(each)[0] in writes(call)]
    return frozenset(each.number for each in (call, *stores))
