"""Printing results, in the formats of `cdpc parse` and `cdpc roles`."""
