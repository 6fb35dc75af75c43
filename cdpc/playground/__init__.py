"""The playground that `cdpc serve` shows in a browser. Only `web` and `server` need the extra."""
