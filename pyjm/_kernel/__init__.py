"""pyjm.Kernel: a user's own SYCL kernel, called from Python."""
