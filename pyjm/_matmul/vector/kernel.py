"""The source of a variant's kernels: the product, and the instruction beside its twin."""

from dataclasses import replace
from functools import lru_cache

from pyjm._compiler.source import Source
from pyjm._compiler.structs import CxxStruct, Pointer
from pyjm._devices.backends import PORTABLE
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.source import types_struct
from pyjm._matmul.vector.plan import CxxPlan, Method, dense_a_stride
from pyjm._matmul.vector.variants import TILE_ROWS, Variant

CHECKED_MADS = 64


class CxxAddresses(CxxStruct, name="pyjm::kernels::x86::addresses"):
    a: Pointer
    b: Pointer
    scales: Pointer
    bias: Pointer
    mask: Pointer
    out: Pointer
    scratch: Pointer


@lru_cache(maxsize=256)
def vector_source(variant: Variant, method: Method, types: ProductTypes) -> Source:
    instruction = f"x86::{variant.instruction}<types::a, types::b"
    body = f"""
#define PYJM_VECTOR_LANES {variant.lanes}
#include <matmul/vector/{method}.hpp>
#include <matmul/vector/twin_check.hpp>
using namespace pyjm;
namespace x86 = kernels::x86;
{types_struct(types)}
struct tuning {{
  using instruction = {instruction}, {str(variant.is_twin).lower()}>;
  using twin = {instruction}, true>;
  static constexpr kernels::index rows = {TILE_ROWS}, vectors = {variant.vectors};
  static constexpr kernels::index pass_words = {variant.pass_words(types.a)};
  static constexpr kernels::index a_stride = {dense_a_stride(variant, types.a)};
}};
{CxxPlan.static_asserts()}
{CxxAddresses.static_asserts()}
PYJM_KERNEL(1) matmul(kernels::product<types> p, x86::plan layout, x86::addresses memory) {{
  x86::multiply<x86::{method}, tuning>(p, layout, memory);
}}
PYJM_KERNEL(1) beside_twin(const std::uint32_t *operands, std::uint32_t *sums) {{
  x86::run_beside_twin<tuning, types>(operands, {CHECKED_MADS}, sums);
}}
"""
    source = PORTABLE.source(body, arch="pvc")  # it has no tiles, so the profile plays no part
    return replace(source, vector_lanes=variant.lanes)
