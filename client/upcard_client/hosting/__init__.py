"""Running a server, and opening it to the network."""
