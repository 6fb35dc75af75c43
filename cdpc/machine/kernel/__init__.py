"""The array machine: one source that runs as plain Python or as native code.

Nothing in it allocates, recurses or raises. `g` is always a grammar's Tables and `s` a State.
"""
