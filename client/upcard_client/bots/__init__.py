"""Scripted players: the built-in strategies, a user's own, and seating them at a server."""

from upcard_client.bots.built_in import basic_move, basic_surrender_early

__all__ = ["basic_move", "basic_surrender_early"]
