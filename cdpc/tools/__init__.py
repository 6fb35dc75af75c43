"""Evaluation, reports and other tools for grammar writers."""
