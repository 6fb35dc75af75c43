"""Phrase-structure trees: the type, Penn brackets, drawing and scoring."""
