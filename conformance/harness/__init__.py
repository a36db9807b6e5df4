"""The host's side of the suite's kernels: their text, their memory and their inputs."""
