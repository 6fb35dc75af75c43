"""Matches and mismatches of patterns, in the terms of the grammar's source."""
