"""`pyjm conform --dump`: for each case, a folder from which a bug can be reported.

It works from the finished report and launches no kernel, so it serves a crash, a failed build and
a resumed run as well as a wrong result. The programs themselves are described in `reproducers`.
"""
