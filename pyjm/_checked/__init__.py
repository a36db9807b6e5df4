"""Running a user's own joint_matrix code, with every access checked."""
