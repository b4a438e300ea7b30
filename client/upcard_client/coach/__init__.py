"""The exact coach: move values, strategy charts, the count, and reviews of past play."""
