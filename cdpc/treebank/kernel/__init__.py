"""The treebank parser's inner loops."""
