"""The one test that `pyjm conform --compile-only` runs, with a case for each kernel."""

from collections.abc import Callable

from pyjm.testing import KernelSource


def test_kernel_builds_into_the_right_instructions(
    compile_and_check: Callable[[KernelSource], None], kernel: KernelSource
) -> None:
    compile_and_check(kernel)
