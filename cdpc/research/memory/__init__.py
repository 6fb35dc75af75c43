"""Nets with a learned memory in place of the window on the stack. The nets need PyTorch."""
