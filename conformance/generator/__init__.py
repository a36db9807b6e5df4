"""Makes a legal random program from a number, and smaller programs from one that fails."""
