"""A real server for your tests, with scripted players. The manual's page is docs/testing.md.

```python
with serve("casino", cards="KS 9H QD 8C") as server:
    [record] = server.play([10, "stand"])
```
"""

from upcard_client.testing.players import PlayError
from upcard_client.testing.server import Server, serve

__all__ = ["PlayError", "Server", "serve"]
