"""The server without its sockets: sessions, names, the lobby, limits and running tables."""
