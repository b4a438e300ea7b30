"""The `blackjack` command. This is the only part of the client that may import the server.

Commands import what they need when they run, so that each starts as fast as it can.
"""
