"""Draws a table from a `Scene`. Nothing here reads a key or changes any state."""
