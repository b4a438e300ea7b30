"""`analyse` and `indices`: what a counter's plan wins and risks, from the compiled kernel."""
