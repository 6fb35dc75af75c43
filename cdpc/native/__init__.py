"""Everything that touches numba or LLVM: marking, building and loading kernels."""
