"""Past rounds: reading them from the data folder, and reporting on them."""
