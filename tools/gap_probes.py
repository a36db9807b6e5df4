"""The smallest kernel for each operation, so that a compiler's refusal has only one cause."""

from pyjm._hardware.elements import ELEMENTS, cxx_layout
from pyjm._hardware.operation import MadOperation, Operation, TileOperation

INCLUDES = ("pyjm/matrix.hpp", "sycl/ext/oneapi/experimental/work_group_memory.hpp")


def _stored(element: str) -> str:
    return f"pyjm::storage_t<{ELEMENTS[element].cxx}>"


def _declare(name: str, element: str, use: str, rows: int, cols: int, layout: str) -> str:
    in_type = "" if use == "accumulator" else f", {cxx_layout(layout)}"
    return (
        f"pyjm::joint_matrix<sycl::sub_group, {ELEMENTS[element].cxx}, pyjm::use::{use}, "
        f"{rows}, {cols}{in_type}> {name};"
    )


def _consume(name: str) -> str:
    """Keeps the tile alive without a store, which could be a gap of its own."""
    return f"pyjm::joint_matrix_apply(group, {name}, [&](auto &x) {{ *out++ = x; }});"


def _tile_statements(operation: TileOperation) -> list[str]:
    rows, cols, layout = operation.rows, operation.cols, cxx_layout(operation.layout)
    if operation.kind == "prefetch":
        return [f"pyjm::joint_matrix_prefetch<{rows}, {cols}>(group, data, stride, {layout});"]

    checked = operation.form == "checked"
    suffix, window = ("_checked", ", height, width, row, col") if checked else ("", "")
    is_local = operation.memory == "local"
    pointer = "pyjm::local_pointer(&local[0])" if is_local else "pyjm::global_pointer(data)"
    where = f"{pointer}, stride{f', {layout}' if operation.use == 'accumulator' else ''}{window}"
    fill = "pyjm::joint_matrix_fill(group, tile, *data);"
    calls = {
        "load": [f"pyjm::joint_matrix_load{suffix}(group, tile, {where});", _consume("tile")],
        "store": [fill, f"pyjm::joint_matrix_store{suffix}(group, tile, {where});"],
        "fill": [f"pyjm::joint_matrix_fill{suffix}(group, tile, *data{window});", _consume("tile")],
        "apply": [fill, _consume("tile")],
        "apply_coordinates": [
            fill,
            "pyjm::joint_matrix_apply(group, tile, "
            "[&](auto &x, std::size_t r, std::size_t c) { out[r * stride + c] = x; });",
        ],
    }
    declaration = _declare("tile", operation.element, operation.use, rows, cols, operation.layout)
    return [declaration, *calls[operation.kind]]


def _mad_statements(operation: MadOperation) -> list[str]:
    (a, b, c, d), (m, n, k) = operation.types, operation.shape
    return [
        _declare("a", a, "a", m, k, "row_major"),
        _declare("b", b, "b", k, n, "row_major" if b == "tf32" else "packed"),
        _declare("c", c, "accumulator", m, n, "row_major"),
        _declare("d", d, "accumulator", m, n, "row_major"),
        *(
            f"pyjm::joint_matrix_fill(group, {name}, *reinterpret_cast<{_stored(type_)} *>(data));"
            for name, type_ in zip("abc", (a, b, c), strict=True)
        ),
        "pyjm::joint_matrix_mad(group, d, a, b, c);",
        _consume("d"),
    ]


def probe(name: str, operation: Operation) -> str:
    """A kernel for an operation in its `basic` form. Every address and size is an argument."""
    if isinstance(operation, MadOperation):
        stored, statements = _stored(operation.types[3]), _mad_statements(operation)
    else:
        stored, statements = _stored(operation.element), _tile_statements(operation)
    sizes = ", ".join(f"std::size_t {size}" for size in ("stride", "height", "width", "row", "col"))
    local = f"sycl::ext::oneapi::experimental::work_group_memory<{stored}[]> local"
    return f"""PYJM_KERNEL(1) {name}({stored} *data, {sizes}, {stored} *out, {local}) {{
  const auto group = pyjm::kernels::this_sub_group();
  out += group.get_local_linear_id() * stride;
  {" ".join(statements)}
}}
"""
