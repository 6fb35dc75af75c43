"""Measuring a parser against gold data: one module for each measure."""
