"""Matrix products of whole arrays. Their kernels are in sycl_src/kernels/matmul.

A call goes through these modules in turn:

- `matmul` or `ragged` checks the shapes, and `arguments` the types and the epilogue.
- They describe the work as a `Product`, and `routes.run_product` chooses how it is computed.
- The route (`vector`, `direct` or `staged`) divides the result into blocks, and writes the source.
- `launch` encodes the kernel's argument and submits the kernel.

`repeats` lets a call of `matmul` that is like an earlier one skip all but the last step.
"""
