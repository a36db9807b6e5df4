"""What the specifications require, restated in NumPy. Nothing here imports the rest of pyjm."""
