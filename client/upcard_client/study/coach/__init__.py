"""The exact coach: the value of each move, strategy charts, and the reasons for them."""
