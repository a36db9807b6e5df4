"""Which method suits a product's shape, and how its work and its scratch memory are divided."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pyjm._arithmetic import divide_up, round_up
from pyjm._compiler.structs import CxxStruct, Int64
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul.launch import ProductSize
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.vector.variants import Variant

CACHE_LINE = 64  # bytes
_WORD = 4  # bytes
_LINE_WORDS = CACHE_LINE // _WORD

MOST_SKINNY_ROWS = 16
_LEAST_SKINNY_OPERAND = 1 << 14  # elements: a smaller one is not worth another kernel's build
_LEAST_DOT_DEPTH = 64  # below it, adding up a vector's lanes costs more than filling them

_DENSE_DEPTH = 512  # the words that a chunk of K takes in a staged row
_MOST_BLOCK_SIDE = 1024
_TRANSPOSED_A_ROWS = 48  # a multiple of a tile's rows and of a vector's lanes
_L1_SHARE = 16 << 10  # bytes: half of the smallest L1 cache
_BLOCKS_PER_WORKER = 4  # so that none waits long for the last
_LEAST_BLOCK_INSTRUCTIONS = 1 << 16  # mads that are worth waking a core for
_LEAST_SCRATCH = 64 << 10  # bytes that a worker may have, however small the operands are


class Method(StrEnum):
    """Each is the name of a class, and of its header in matmul/vector."""

    DENSE = "dense"
    SKINNY_BY_ROWS = "skinny_by_rows"
    SKINNY_BY_COLUMNS = "skinny_by_columns"


class Processor(NamedTuple):
    cores: int
    l2_bytes: int  # of each


class CxxPlan(CxxStruct, name="pyjm::kernels::x86::plan"):
    worker_bytes: Int64
    b_offset: Int64
    sums_offset: Int64
    chunk_words: Int64
    staged_rows: Int64
    a_stride: Int64
    sums_stride: Int64
    a_is_packed: Int64


class Blocks(NamedTuple):
    rows: int
    cols: int
    chunk_words: int


def skinny_method(product: Product) -> Method | None:
    """The method that reads B in place, if A has few rows and B's layout allows it."""
    rows, cols = product.out.shape[-2:]
    depth = product.depth
    if product.row_offsets is not None:
        rows = 2 * rows // max(product.row_offsets.size - 1, 1)  # most are under twice the mean
    if rows > MOST_SKINNY_ROWS or depth * cols < _LEAST_SKINNY_OPERAND:
        return None
    if product.types.has_wide_total:
        return None
    row_stride, col_stride = product.b.strides[-2:]
    if product.b_is_packed or (col_stride == 1 and cols > 1):
        return Method.SKINNY_BY_ROWS
    return Method.SKINNY_BY_COLUMNS if row_stride == 1 and depth >= _LEAST_DOT_DEPTH else None


def _dense_chunk_words(variant: Variant, element: str) -> int:
    """A is staged again for each block of columns, and the shorter a chunk, the wider a block.

    tf32 costs the most to stage, since it is the largest type and has to be rounded.
    """
    return _DENSE_DEPTH // (2 if element == "tf32" else variant.parts(element))


def dense_a_stride(variant: Variant, element: str) -> int:
    """A line more than a chunk, so that the rows do not compete for the same cache sets."""
    return _dense_chunk_words(variant, element) + _LINE_WORDS


class Plan(NamedTuple):
    block_rows: int
    block_cols: int
    workers: int
    layout: CxxPlan

    @property
    def scratch_bytes(self) -> int:
        """With a line for the workers' progress, and one to align what follows."""
        return self.workers * self.layout.worker_bytes + 2 * CACHE_LINE


@dataclass(frozen=True)
class Planner:
    method: Method
    variant: Variant
    types: ProductTypes
    size: ProductSize
    operand_values: int  # in A and B together, without those that broadcasting repeats
    a_is_transposed: bool
    a_is_packed: bool
    processor: Processor

    def plan(self) -> Plan:
        """The largest blocks that fit the caches and keep every core busy.

        Their scratch memory is no larger than the operands would be in the instruction's form.
        """
        budget = self.operand_values * _WORD // self.variant.values_per_lane
        step_rows, step_cols = self.variant.tile
        if self.method != Method.DENSE:
            step_rows = MOST_SKINNY_ROWS
        most = self._largest_blocks()
        while True:
            blocks = Blocks(
                _even_share(self.size.rows, most.rows, step_rows),
                _even_share(self.size.cols, most.cols, step_cols),
                _even_share(self._words, most.chunk_words, self.variant.lanes),
            )
            layout = self._layout(blocks)
            count = self.size.block_count(blocks.rows, blocks.cols)
            workers = min(self.processor.cores, count) if self._is_worth_sharing else 1
            is_too_large = layout.worker_bytes > max(budget // workers, _LEAST_SCRATCH)
            may_split = blocks.rows > step_rows or blocks.cols > step_cols
            if may_split and (is_too_large or self._is_too_coarse(count)):
                if blocks.cols == step_cols or blocks.rows > max(blocks.cols, step_rows):
                    most = most._replace(rows=blocks.rows // 2)
                else:
                    most = most._replace(cols=blocks.cols // 2)
            elif is_too_large and blocks.chunk_words > self.variant.lanes:
                most = most._replace(chunk_words=blocks.chunk_words // 2)
            else:
                return Plan(blocks.rows, blocks.cols, workers, layout)

    @property
    def _parts(self) -> int:
        return self.variant.parts(self.types.a)

    @property
    def _words(self) -> int:
        return divide_up(self.size.depth, ELEMENTS[self.types.a].per_word)

    @property
    def _instructions(self) -> int:
        """The mads of the whole batch. Reading B costs a skinny product as much as a few rows."""
        size = self.size
        rows = size.rows if size.is_ragged else size.inner * size.rows
        vectors = divide_up(size.cols, self.variant.lanes)
        return size.outer * max(rows, 4 * size.inner) * vectors * self._words * self._parts

    @property
    def _is_worth_sharing(self) -> bool:
        return self.processor.cores > 1 and self._instructions >= 2 * _LEAST_BLOCK_INSTRUCTIONS

    def _is_too_coarse(self, block_count: int) -> bool:
        cores = self.processor.cores
        # Each split stages an operand once more, so equal blocks that share out evenly are fewer.
        are_equal = self.method == Method.DENSE and not (self.size.is_ragged or self.types.has_mask)
        per_worker = 2 if are_equal and block_count % cores == 0 else _BLOCKS_PER_WORKER
        return (
            cores > 1
            and block_count < per_worker * cores
            and self._instructions >= 2 * block_count * _LEAST_BLOCK_INSTRUCTIONS
        )

    def _largest_blocks(self) -> Blocks:
        l2_words = self.processor.l2_bytes // 2 // _WORD
        if self.method == Method.DENSE:
            # B's panels take half of the L2 cache.
            most_words = _dense_chunk_words(self.variant, self.types.a)
            chunk = _even_share(self._words, most_words, self.variant.lanes)
            cols = min(l2_words // (chunk * self._parts), _MOST_BLOCK_SIDE)
            return Blocks(_MOST_BLOCK_SIDE, cols, chunk)
        # A's rows take a quarter of it.
        chunk = l2_words // 2 // (self._skinny_rows * self._parts)
        if self.method == Method.SKINNY_BY_ROWS:
            return Blocks(MOST_SKINNY_ROWS, _L1_SHARE // _WORD // self._skinny_rows, chunk)
        return Blocks(MOST_SKINNY_ROWS, _MOST_BLOCK_SIDE, chunk)

    @property
    def _skinny_rows(self) -> int:
        return min(self.size.rows, MOST_SKINNY_ROWS)

    def _layout(self, blocks: Blocks) -> CxxPlan:
        """In words, until the end."""
        tile_rows, tile_cols = self.variant.tile
        sums_stride = blocks.cols + _LINE_WORDS
        if self.method == Method.DENSE:
            a_rows = min(_TRANSPOSED_A_ROWS, blocks.rows) if self.a_is_transposed else tile_rows
            a_stride = dense_a_stride(self.variant, self.types.a)
            b_words = (blocks.chunk_words * self._parts + 1) * blocks.cols
            has_chunks = self._words > blocks.chunk_words
            sums = blocks.rows * blocks.cols if has_chunks else tile_rows * tile_cols
            sums *= 2 if self.types.has_wide_total else 1
        else:
            a_rows = self._skinny_rows + 1  # vpdpbusd may need a row of zeros
            a_stride, b_words = round_up(blocks.chunk_words, _LINE_WORDS) + _LINE_WORDS, 0
            sums = a_rows * sums_stride
        a_words = a_rows * self._parts * a_stride
        return CxxPlan(
            worker_bytes=(a_words + b_words + sums) * _WORD,
            b_offset=a_words * _WORD,
            sums_offset=(a_words + b_words) * _WORD,
            chunk_words=blocks.chunk_words,
            staged_rows=a_rows,
            a_stride=a_stride,
            sums_stride=sums_stride,
            a_is_packed=self.a_is_packed,
        )


def _even_share(length: int, most: int, step: int) -> int:
    """A multiple of `step`, about `most` or less, that cuts `length` into nearly equal pieces."""
    pieces = divide_up(length, round_up(max(most, 1), step))
    return round_up(divide_up(length, pieces), step) if length else step
