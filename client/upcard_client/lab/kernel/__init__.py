"""Plans played at compiled speed. Tests check it against the table's engine."""
