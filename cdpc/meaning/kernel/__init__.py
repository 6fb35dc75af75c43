"""The search for the best match of a grammar's patterns, as native code."""
