"""The cases: one module for each part of the specifications, each with a `cases(sweep)`."""
