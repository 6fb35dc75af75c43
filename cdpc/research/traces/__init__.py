"""Inductive training: a net that learns from the states and steps of the symbolic parser."""
