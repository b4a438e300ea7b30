"""The server: pure games and tables, with SQLite and websockets around them."""
