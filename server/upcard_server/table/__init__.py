"""A table: seats, clocks, chips and pacing around any game. Pure: the time is passed in."""
