"""Lists, numbers and free text, and the meaning of a parse."""
