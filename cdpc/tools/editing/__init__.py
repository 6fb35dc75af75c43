"""Editor support. Only `server` needs pygls."""
