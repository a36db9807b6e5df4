"""The joint_matrix functions, one tile at a time.

A call starts in `memory` (load and store) or `compute` (fill, mad and copy). It has the rules judge
its arguments, puts each tile in a `TileBuffer` on the device, and launches one sub-group through
`kernels`. The device code is in sycl_src/kernels/tiles.
"""
