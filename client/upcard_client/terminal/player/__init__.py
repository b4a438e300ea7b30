"""A person at a terminal: what they are asked, the front end that they get, and their leaving."""
