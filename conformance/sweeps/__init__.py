"""The cases of each test: which tiles, strides and operands it is run with, and their IDs."""
