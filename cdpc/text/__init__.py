"""From text to sentences and tokens; the input formats."""
