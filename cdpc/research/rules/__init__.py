"""Learning a grammar of rules from example trees, after Berwick's LPARSIFAL."""
