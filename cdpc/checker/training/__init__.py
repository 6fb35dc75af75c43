"""Teaching the fault scorer, on text that is damaged as writers damage it."""
