"""Editor support. Only `server` and `positions` need pygls."""
