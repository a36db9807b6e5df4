"""The verdict on a model, as text."""

from collections.abc import Iterator, Sequence

from pyjm._models.folding import fold_products, fold_unchecked, folded_name, folded_numbers
from pyjm._models.products import MATRIX_NAMES, Matrix, Product, Unchecked, matrices_of
from pyjm._wording import counted

_HEADINGS = ("Layer", "Matrix", "Type", "Shape", "Strides", "Finding", "Padded size")
_SCOPE = (
    "This is what a joint_matrix kernel would meet in these tensors. PyTorch's own kernels accept "
    "any stride."
)
_TF32 = "float32 operands are judged as tf32, since no matrix engine multiplies float32 itself."
_SCORES = "Attention's scores are judged as a dense matrix. A fused kernel never stores them."


def text(
    arch: str, products: Sequence[Product], unchecked: Sequence[Unchecked], notes: Sequence[str]
) -> str:
    groups = sorted(fold_products(products), key=lambda group: _rank(group[0]))
    sections = [
        _aligned([_HEADINGS, *(row for group in groups for row in _rows(group))]) if groups else [],
        list(dict.fromkeys(line for group in groups for line in _explanations(group[0]))),
        [_unchecked_line(group) for group in fold_unchecked(unchecked)],
        [_summary(arch, products, unchecked), *_assumptions(products), *notes],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _rank(product: Product) -> int:
    """Errors come first, then warnings."""
    if not product.ok:
        return 0
    return 1 if any(matrix.verdict.warnings for matrix in matrices_of(product)) else 2


def _calls(group: Sequence[Product] | Sequence[Unchecked]) -> str:
    return f"{group[0].operation}, {counted(len(group), 'call')}"


def _rows(group: Sequence[Product]) -> Iterator[Sequence[str]]:
    labels = folded_name(product.layer for product in group), f"  {_calls(group)}", ""
    by_use = zip(*map(matrices_of, group), strict=True)
    for label, name, matrices in zip(labels, MATRIX_NAMES.values(), by_use, strict=True):
        first = matrices[0]
        shape = "×".join(folded_numbers(matrix.shape for matrix in matrices))
        strides = ", ".join(folded_numbers(matrix.strides for matrix in matrices))
        yield label, name, first.dtype, shape, strides, _findings(first), _padding(first)


def _findings(matrix: Matrix) -> str:
    kinds = {"error": matrix.verdict.errors, "warning": matrix.verdict.warnings}
    found = (f"{kind} [{it.rule}]" for kind, findings in kinds.items() for it in findings)
    return ", ".join(found) or "legal"


def _padding(matrix: Matrix) -> str:
    if matrix.padded_size is None:
        return ""
    if matrix.padded_size == matrix.size:
        return f"{matrix.size}, in a copy"
    return f"{matrix.size} → {matrix.padded_size}"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _explanations(product: Product) -> Iterator[str]:
    for matrix in matrices_of(product):
        if matrix.verdict.errors or matrix.verdict.warnings:
            yield from str(matrix.verdict).splitlines()


def _unchecked_line(group: Sequence[Unchecked]) -> str:
    layers = folded_name(call.layer for call in group)
    return f"not judged: {layers} ({_calls(group)}): {group[0].reason}."


def _summary(arch: str, products: Sequence[Product], unchecked: Sequence[Unchecked]) -> str:
    others = f" {counted(len(unchecked), 'call')} not judged." if unchecked else ""
    if not products:
        return f"The model ran no matrix product that pyjm judges.{others}"
    ranks = [_rank(product) for product in products]
    return (
        f"{counted(len(products), 'product')} on {arch}: {ranks.count(0):,} with errors, "
        f"{ranks.count(1):,} with warnings only, {ranks.count(2):,} legal.{others}"
    )


def _assumptions(products: Sequence[Product]) -> Iterator[str]:
    if products:
        yield _SCOPE
    if any("float32" in (product.a.dtype, product.b.dtype) for product in products):
        yield _TF32
    scores = (it.result.verdict for it in products if it.operation == "attention scores")
    if any(verdict.errors or verdict.warnings for verdict in scores):
        yield _SCORES
