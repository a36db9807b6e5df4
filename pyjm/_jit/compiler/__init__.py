"""From a Python function and the types of its arguments to SYCL source, in one pass.

The compiler walks the syntax tree as Python would run it. What is known now, such as a tile's
shape, is an ordinary Python value, and is computed at once. What is known only at run time is an
object of `values.py`, which holds its type and the C++ that gives it.
"""
