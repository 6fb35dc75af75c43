"""Checking plain text and Markdown for faults, at their places in the file."""
