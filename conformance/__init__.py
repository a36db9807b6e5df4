"""The conformance suite. Run it with `pyjm conform`, or `pytest --pyargs pyjm.conformance`.

test_*.py   the cases' test functions, one module for each section of the specifications
sweeps      which tiles, strides and operands each test is run with
harness     the host's side of the C++ in `kernels`
oracle      what the specifications require, in NumPy
reproducers each case as a program for stock DPC++
plugin      runs a case under pytest: shared builds, devices, excuses
runner      what `pyjm conform` adds: worker processes that may crash, shards, the journal
dump        what `--dump` writes: a reproducer, its SPIR-V and listing, and a bug report
reports     the files that a run writes and reads

No name here is public. Cases of your own use `pyjm.testing`.
"""
