"""Running a server, opening it to the network, and reading its past."""
