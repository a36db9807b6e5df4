"""The joint_matrix functions, one tile at a time."""
