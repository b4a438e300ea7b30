"""The network side: connections, names, the lobby, and storing each change before it is shown."""
