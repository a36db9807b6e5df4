"""What `check_model` returns."""

from dataclasses import dataclass

from pyjm._models import report
from pyjm._models.products import Product, Unchecked


@dataclass(frozen=True, repr=False)
class ModelVerdict:
    """It has an entry for each call, in the order of the calls, and prints as a table."""

    arch: str
    products: tuple[Product, ...]
    unchecked: tuple[Unchecked, ...]
    _notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether no product that was judged has an error."""
        return all(product.ok for product in self.products)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return report.text(self.arch, self.products, self.unchecked, self._notes)
