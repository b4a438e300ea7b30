"""The data folder: its paths, tokens, preferences and the guest's journal."""
