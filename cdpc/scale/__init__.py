"""Parsing on many cores and many machines."""
