"""`check_model`: the products of a PyTorch module, as a joint_matrix kernel would meet them."""
