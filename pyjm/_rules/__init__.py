"""Judging a load or a store, and the words for each rule that it breaks.

The rules themselves are C++, in sycl_src/include/pyjm/rules. Nothing here loads the SYCL runtime.
"""
