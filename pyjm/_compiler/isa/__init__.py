"""What Intel's compilers make of a native kernel. They run without the hardware."""
