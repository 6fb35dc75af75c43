"""Inducing a probabilistic grammar from plain text."""
