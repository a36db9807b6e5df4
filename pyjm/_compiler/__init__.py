"""From source to SPIR-V to machine code, and the cache of both."""
