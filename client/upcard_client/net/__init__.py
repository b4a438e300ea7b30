"""Reaching a server: addresses, dialing, discovery and the connection."""
