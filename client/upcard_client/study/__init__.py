"""Learning to play well: exact odds, charts and plans, reviews of play, and drills."""
