"""Showing that a net agrees with the rules: the proof, and property tests."""
