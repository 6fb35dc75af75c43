"""Marking kernels, compiling them to object files, and loading those."""
