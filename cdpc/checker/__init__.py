"""Naming a sentence's faults, and finding corrections."""
