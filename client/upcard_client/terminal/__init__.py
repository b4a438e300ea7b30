"""The two terminal front ends, `screen` and `lines`, and what they share."""
