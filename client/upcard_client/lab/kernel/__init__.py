"""Plans played at compiled speed. The engine defines the game, and tests hold this to it."""
