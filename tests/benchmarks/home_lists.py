"""One home in which to say all of Home Assistant's test sentences."""

import json


def home_of(rows):
    """The lists of all the sentences together, and the caller's context."""
    lists = {}
    for row in rows:
        for name, entries in row["lists"].items():
            lists.setdefault(name, {}).update((json.dumps(entry), entry) for entry in entries)
    merged = {name: list(entries.values()) for name, entries in lists.items()}
    return {"lists": merged, "context": rows[0]["context"]}
