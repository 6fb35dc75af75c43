"""The compiled Program, and the machine that runs it."""
