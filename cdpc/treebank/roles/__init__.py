"""Learning which of a tree's words are its subject and main verb, from dependency treebanks."""
