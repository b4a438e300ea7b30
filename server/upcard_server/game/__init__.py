"""The games, card by card. Pure: no sockets, no clock, and randomness only as it is handed in."""
