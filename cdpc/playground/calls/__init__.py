"""What the page can ask for, free of HTTP. Each public method is a call, and returns JSON."""
