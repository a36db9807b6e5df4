"""The structures of <pyjm/address.hpp>, in which kernels take arrays. The defaults mean none."""

from pyjm._compiler.structs import CxxStruct, Int64, Pointer, UInt64


class CxxWindow(CxxStruct, name="pyjm::window"):
    height: UInt64
    width: UInt64
    row_index: UInt64
    col_index: UInt64


class CxxMatrixView(CxxStruct, name="pyjm::matrix_view"):
    base: Pointer = 0
    row_stride: Int64 = 0
    col_stride: Int64 = 0


class CxxBatchAxis(CxxStruct, name="pyjm::batch_axis"):
    offsets: Pointer = 0
    step: Int64 = 0


class CxxBatchedView(CxxStruct, name="pyjm::batched_view"):
    first: CxxMatrixView = CxxMatrixView()
    outer: CxxBatchAxis = CxxBatchAxis()
    inner: CxxBatchAxis = CxxBatchAxis()
