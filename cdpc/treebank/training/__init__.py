"""Training a tagger and a greedy parser on a treebank."""
