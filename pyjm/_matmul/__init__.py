"""Matrix products of whole arrays. Their kernels are in sycl_src/kernels/matmul.

A call goes through these modules in turn:

- `matmul` or `ragged` checks the shapes, and `arguments` the types and the epilogue.
- They describe the work as a `Product`, and `routes.run_product` chooses how it is computed.
- The route (`staged` or `direct`) divides the result into blocks and writes the kernel's source.
- `launch` encodes the kernel's argument and submits the kernel.
"""
