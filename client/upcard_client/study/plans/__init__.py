"""Strategies as data: counting systems, chart files and plans, and playing one from a view."""
