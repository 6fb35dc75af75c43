"""The parser that is learned from a treebank: model, inference and training."""
