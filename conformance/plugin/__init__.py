"""The pytest plugin that runs cases: it finds them, shares their builds and judges their ends."""
