"""The restrictions. Nothing here needs a device or loads the SYCL runtime."""
