"""The choice of how a product is computed."""

from functools import lru_cache

from pyjm._devices.target import Target, backend_of, profile_of
from pyjm._matmul.direct import run_direct
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.staged import run_staged
from pyjm._matmul.surfaces import with_legal_operands
from pyjm._matmul.tuning import Tuning, engine_tuning, portable_tuning
from pyjm._matmul.vector.prepared import VectorLaunch
from pyjm._matmul.vector.run import run_vectorised


def run_product(product: Product, target: Target) -> VectorLaunch | None:
    """Fills `product.out` by the first route that applies: vector, direct or staged.

    A launch of the vector route is returned, so that a like call can repeat it.
    """
    if product.out.size == 0:
        return None
    tuning = tile_tuning(product.types, target)
    if not tuning.backend.uses_matrix_engine and (launch := run_vectorised(product, target)):
        return launch
    if _may_be_direct(product, tuning, target) and (legal := with_legal_operands(product, target)):
        run_direct(legal, tuning, target)
    else:
        run_staged(product, tuning, target)
    return None


@lru_cache(maxsize=256)
def tile_tuning(types: ProductTypes, target: Target) -> Tuning:
    """Types that the engine lacks, such as fp16 on the first AMX, go to the portable back end."""
    if backend_of(target).uses_matrix_engine and (own := engine_tuning(profile_of(target), types)):
        return own
    return portable_tuning(target.device.native_vector_width_float if target.device.is_cpu else 1)


def _may_be_direct(product: Product, tuning: Tuning, target: Target) -> bool:
    # A direct product keeps its sums in int32 registers all along K, so it has no wide total.
    return (
        profile_of(target).has_block_io
        and not tuning.multiplies_floats
        and not product.types.has_wide_total
    )
