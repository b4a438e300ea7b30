"""Judging play against what the player is learning: at the table, and afterwards."""
