"""What a strategy is worth, with no sockets: `simulator`, `grading` and `counting`."""
