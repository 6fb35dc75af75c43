"""The machine as a treebank net drives it: embeddings for a view, and moves in place of rules."""
