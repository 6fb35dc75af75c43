"""From a grammar file to a checked Program, and from there to the generated files."""
