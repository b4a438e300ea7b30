"""What the server and its clients agree on: cards, rules, messages and the shuffle. No I/O."""

VERSION = 1
"""The version that every server speaks, and announces. `versions` has them all."""
SUBPROTOCOL = f"upcard.v{VERSION}"
DEFAULT_PORT = 2121
SERVICE_TYPE = "_upcard._tcp.local."
"""The name under which servers announce themselves by mDNS."""
