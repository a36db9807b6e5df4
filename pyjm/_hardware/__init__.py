"""Facts about matrix hardware: element types, architectures, combinations and compiler gaps.

Nothing here needs a device or loads the SYCL runtime.
"""
