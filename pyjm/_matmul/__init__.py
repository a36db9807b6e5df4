"""Matrix products of whole arrays. Their kernel is in sycl_src/kernels/matmul."""
