"""The full screen. Drawing is a pure function of a `Scene` and a size; prompt_toolkit shows it."""
