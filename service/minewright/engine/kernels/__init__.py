"""What all kernels are built from: tiles, the field, its windows, and how they are declared and called."""
