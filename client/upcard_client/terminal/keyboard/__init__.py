"""What a terminal sends, as the keys that somebody meant to press."""
