"""The checks that run inside a kernel: their log as findings, and `pyjm run`."""
