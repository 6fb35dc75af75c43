"""Teaching the net what to do where no rule matches, from damaged sentences."""
