"""The C++ that instantiates a matmul kernel for a product's types and a tuning."""

from pyjm._compiler.source import Source
from pyjm._hardware.elements import ELEMENTS, cxx_layout
from pyjm._matmul.launch import CxxProduct
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.tuning import Tuning


def _cxx(element: str) -> str:
    return ELEMENTS[element].cxx


def types_struct(types: ProductTypes) -> str:
    """The `Types` of matmul/problem.hpp."""
    return f"""struct types {{
  using a = storage_t<{_cxx(types.a)}>;
  using b = storage_t<{_cxx(types.b)}>;
  using sum = {_cxx(types.sum)};
  using math = {_cxx(types.math)};
  using scales = {_cxx(types.scales or types.math)};
  using bias = {_cxx(types.bias or types.math)};
  using out = {_cxx(types.out)};
  static constexpr bool has_scales = {int(types.scales is not None)};
  static constexpr bool has_bias = {int(types.bias is not None)}, has_mask = {int(types.has_mask)};
  static constexpr bool has_wide_total = {int(types.has_wide_total)};
  static constexpr bool rounds_to_tf32 = {int(types.a == "tf32")};
}};
{CxxProduct.static_asserts("types")}"""


def tile_source(
    tuning: Tuning,
    types: ProductTypes,
    arch: str,
    *,
    route: str,
    constants: dict[str, int],
    second_parameter: str,
    layout_checks: str = "",
) -> Source:
    """A kernel that calls `multiply_<route>` of matmul/<route>.hpp.

    `constants` are that route's additions to the tuning, and `second_parameter` is the type of
    the argument that follows the product, with its `layout_checks`.
    """
    (m, n, k), (tiles_m, tiles_n, tiles_k) = tuning.tile, tuning.tiles
    additions = ", ".join(f"{name} = {value}" for name, value in constants.items())
    body = f"""
using namespace pyjm;
struct tuning {{
  using a = {_cxx(tuning.operands[0])};
  using b = {_cxx(tuning.operands[1])};
  using accumulator = {_cxx(tuning.operands[2])};
  static constexpr layout b_layout = {cxx_layout("packed" if tuning.packs_b else "row_major")};
  static constexpr kernels::index m = {m}, n = {n}, k = {k};
  static constexpr kernels::index tiles_m = {tiles_m}, tiles_n = {tiles_n}, tiles_k = {tiles_k};
  static constexpr kernels::index {additions};
}};
{types_struct(types)}
{layout_checks}
PYJM_KERNEL(1) matmul(kernels::product<types> p, {second_parameter} rest) {{
  kernels::multiply_{route}<tuning>(p, rest);
}}
"""
    return tuning.backend.source(
        body,
        arch=arch,
        includes=[f"matmul/{route}.hpp"],
        sub_group_size=tuning.lanes,
        unroll=tuning.multiplies_floats,  # the other types take minutes to compile unrolled
    )
