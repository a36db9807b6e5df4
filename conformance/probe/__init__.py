"""`pyjm probe`: what a device does with the accesses that pyjm refuses or warns of.

It is no part of the suite, which runs no illegal access. It only shares its harness and runner.
"""
