"""Template snippets: their file format, asking Helm about them, and generating them."""
