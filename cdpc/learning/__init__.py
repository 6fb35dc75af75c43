"""Training from templates, traces, treebanks and plain text."""
