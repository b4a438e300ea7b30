"""The `blackjack` command: its options, and a thin file for each command.

Commands import what they need when they run, so that each starts as fast as it can.
"""
