"""Scripted players: the built-in strategies, a user's own, and seating them at a server."""
