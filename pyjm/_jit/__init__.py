"""@pyjm.jit: kernels that are written in Python. docs/architecture.md follows one to its launch."""
