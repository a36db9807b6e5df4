"""Runs the catalogue on pytest-xdist workers, and outlives whatever happens to them."""
