"""Judging a load or a store, and the words for each rule that it breaks.

Whether a stride, an address or an index is legal is decided in C++, in
sycl_src/include/pyjm/rules/access.hpp, so that kernels and Python apply the same rules. `judge.py`
asks that code, and `wording.py` explains its answer. Nothing here loads the SYCL runtime.
"""
