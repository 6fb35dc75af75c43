"""Compiling patterns, lists, numbers, free text and meanings."""
