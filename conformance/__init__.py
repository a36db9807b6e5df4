"""The conformance suite for joint_matrix. Run it with `pyjm conform`."""
