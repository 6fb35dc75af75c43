"""Searching for the simplest grammar of a formal language.

Many grammars give such a language the same probabilities with different brackets, so likelihood
cannot choose among them, and a network settles on any. The one with the fewest rules is usually
the one that a person wrote.
"""
