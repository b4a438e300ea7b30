"""Chips. The server counts in whole tenths, so it never rounds; the wire carries chips."""

import functools
from typing import Annotated

from msgspec import Meta

from upcard_protocol.wire import Finite

Tenths = int
Chips = Annotated[int, Meta(ge=-(10**18), le=10**18)] | Finite
TENTHS_PER_CHIP = 10


@functools.lru_cache(maxsize=4096)  # every frame converts the same few balances
def to_chips(tenths: Tenths) -> Chips:
    """A whole number of chips comes out as an integer: 75 tenths are 7.5, and 70 are 7."""
    return tenths / TENTHS_PER_CHIP if tenths % TENTHS_PER_CHIP else tenths // TENTHS_PER_CHIP


def to_tenths(chips: Chips) -> Tenths:
    return round(chips * TENTHS_PER_CHIP)


def signed(chips: Chips) -> str:
    """A gain or a loss as people read it: `+7.5`, `-10`, `0`."""
    return f"{to_chips(to_tenths(chips)):+}" if chips else "0"


def half_of(bet: int) -> Chips:
    """What it costs to insure a bet."""
    return to_chips(to_tenths(bet) // 2)
