"""Sockets: the listener, websocket links, pages over HTTP, and announcing."""
