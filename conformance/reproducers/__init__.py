"""Each case as a program for stock DPC++, which `pyjm conform --dump` writes as repro.cpp.

A test function names the function that describes its cases with `@reproduced_by`, of marks.py.
That function builds a `TileProgram`, or a plain `Program` if the case has no tile. It is called
after the run, with no device, so it must not depend on the kernel having run.
"""
