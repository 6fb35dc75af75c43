"""The `.cdpg` language: its syntax and its diagnostics."""
