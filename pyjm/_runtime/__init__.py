"""Devices, and compiling and launching kernels on them."""
