"""Each player's chance of going through, during the last hand of a tournament's stage."""
