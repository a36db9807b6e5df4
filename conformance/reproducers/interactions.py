"""The reproducer of a mad whose operands each have a route: the same steps, in DPC++'s names."""

from numpy.random import Generator

from ..harness.interactions import RoutedMad, Step, gain_on_the_way
from ..oracle.interactions import FILLS, tile_in_memory
from ..sweeps.interactions import operands_of
from .literals import cxx_type, literal
from .matrices import Matrix
from .products import SCATTERED, exact_operands
from .tile_program import TileProgram


def routed_mad(mad: RoutedMad, rng: Generator) -> TileProgram:
    interaction, product = mad.interaction, mad.interaction.product
    program = TileProgram(interaction.sub_group_size)
    program.caveats.append(SCATTERED)
    matrices: dict[str, Matrix] = {}
    elements = []  # for each operand, the C++ for what the mad should find at a row and a column
    for operand, values, formula, (row, col) in zip(
        "abc",
        operands_of(rng, interaction),
        exact_operands(product),
        (("row", "k"), ("k", "col"), ("row", "col")),
        strict=True,
    ):
        route = interaction.route(operand)
        if route.origin in FILLS:
            elements.append(f"double({literal(values[0, 0])})")
            if route.origin == "filled":
                value_type = cxx_type(values.dtype)
                program.allocate(f"{operand}_value", value_type, 1, literal(values[0, 0]))
            continue
        gain = gain_on_the_way(product, route)
        tile, at = tile_in_memory(product, operand, route), mad.placements[operand]
        matrix = program.matrix(operand.upper(), tile, formula + f" - {gain}" * bool(gain), at)
        matrices[operand] = matrix
        loaded = matrix.cell(row, col)
        if tile.element.size == 1 and gain:  # it may wrap
            loaded = f"{matrix.cxx_type}({loaded} + {gain})"
        elif gain:
            loaded = f"double({loaded}) + {gain}"
        elements.append(f"double({loaded})")
    stored = tile_in_memory(product, "d", interaction.route("d"))
    matrices["d"] = program.matrix("D", stored, at=mad.placements["d"])

    for name, tile in mad.variables.items():
        program.declare(name, tile)
    for step in mad.steps:
        _write(program, step, matrices)
    a, b, c = elements
    each_k = f"for (int k = 0; k < {product.shape[2]}; ++k)"
    sum_up = [f"double sum = {c};", f"{each_k}\n  sum += {a} * {b};"]
    program.expect(matrices["d"], "sum", steps=sum_up)
    return program


def _write(program: TileProgram, step: Step, matrices: dict[str, Matrix]) -> None:
    name, *others = (each.name for each in step.tiles)
    match step.function:
        case "load":
            if step.form == "checked":
                program.fill(name, 1)
            program.load(name, matrices[step.operand], step.form, step.memory)
        case "store":
            program.store(name, matrices[step.operand], step.form, step.memory)
        case "fill":
            program.fill(name, f"*{step.operand}_value" if step.constant is None else step.constant)
        case "apply":
            element = step.tiles[0].tile.element
            value_type = cxx_type(element.dtype)
            raised = "x + 1" if element.size != 2 else "float(x) + 1"
            function = f"[]({value_type} &x) {{ x = {raised}; }}"
            program.statement(f"joint_matrix_apply(group, {name}, {function});")
        case "copy":
            program.copy(others[0], name)
        case "mad":
            program.mad(name, *others)
