"""From kernels to machine code, with numba and LLVM. Only a build imports this."""
