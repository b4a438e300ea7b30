"""Upcard, measured against what one would build on instead. `make bench` runs every part."""
