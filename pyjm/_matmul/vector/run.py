"""Running a product on the vector route."""

from pyjm._arrays.view import View
from pyjm._devices.target import Target
from pyjm._matmul.product import Product
from pyjm._matmul.vector.check import is_sound
from pyjm._matmul.vector.plan import MOST_SKINNY_ROWS, Method, skinny_method
from pyjm._matmul.vector.prepared import VectorLaunch, addresses_of, prepare
from pyjm._matmul.vector.variants import variants_for


def run_vectorised(given: Product, target: Target) -> VectorLaunch | None:
    """Returns the launch that computed the product, or None if the target has no variant for it."""
    for variant in variants_for(target, given.types.a):
        product, method = _choose_method(given)
        if is_sound(variant, method, product.types, target):
            launch = prepare(product, method, variant, target)
            launch = launch._replace(is_transposed=product is not given)
            if launch.run(*addresses_of(given)):
                return launch
    return None


def _choose_method(product: Product) -> tuple[Product, Method]:
    """A product with few columns is computed as its transpose, which has few rows."""
    rows, cols = product.out.shape[-2:]
    if cols < rows and cols <= MOST_SKINNY_ROWS and product.row_offsets is None:
        transposed = _transposed(product)
        if method := skinny_method(transposed):
            return transposed, method
    return product, skinny_method(product) or Method.DENSE


def _transposed(product: Product) -> Product:
    def turned(view: View) -> View:
        return view.transposed([*range(view.ndim - 2), -1, -2])

    return product._replace(
        a=turned(product.b),
        b=turned(product.a),
        scales=product.scales and turned(product.scales),
        bias=product.bias and turned(product.bias),
        mask=product.mask and turned(product.mask),
        out=turned(product.out),
        types=product.types._replace(a=product.types.b, b=product.types.a),
        a_is_packed=product.b_is_packed,
        b_is_packed=False,
    )
