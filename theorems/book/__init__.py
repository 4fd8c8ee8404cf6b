"""Renders the theorem modules: as a static site, and one page at a time in the terminal."""
