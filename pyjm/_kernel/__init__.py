"""pyjm.Kernel: a user's own SYCL kernel, called from Python.

A call starts in `kernel`. `translation` compiles the source and `signature` reads what the kernel
takes. `arguments` checks the call against that, and `staging` copies host arrays to the device.
"""
