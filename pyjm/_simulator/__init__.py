"""The virtual PVC: its Python side, which builds, decodes and reports. C++ executes."""
