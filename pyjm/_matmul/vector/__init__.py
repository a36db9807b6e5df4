"""The vector route: on an x86 CPU, a work-item keeps a tile of the result in vector registers.

Its kernels are in sycl_src/kernels/matmul/vector, and docs/products.md explains them.

- `variants` lists the instructions, and says which of them a CPU has.
- `plan` chooses the method for a shape, and divides the work into blocks.
- `kernel` writes the source, and `prepared` the launch.
- `check` tries a kernel before its first use.
- `run` puts these together.
"""
