"""What the server and its clients agree on: cards, rules, messages and the shuffle. No I/O."""

VERSION = 2
SUBPROTOCOL = f"upcard.v{VERSION}"
"""Names the protocol in the websocket handshake. Its frames are msgpack."""
JSON_SUBPROTOCOL = f"{SUBPROTOCOL}.json"
"""The same maps as JSON text, for the page."""
DEFAULT_PORT = 2121
SERVICE_TYPE = "_upcard._tcp.local."
"""The name under which servers announce themselves by mDNS."""
