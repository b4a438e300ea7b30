"""Colours. Every cell has its own background, so light and dark terminals look alike.

Colour only ever repeats what a word, a sign or a marker already says.
"""

import re

from prompt_toolkit.styles import Style

from upcard_protocol.chips import Chips

STYLE = Style.from_dict(
    {
        "panel": "bg:#1c1c1c #e4e4e4",
        "felt": "bg:#005f00 #ffffff",
        "spotlight": "bg:#008700 #ffffff",
        "footer": "bg:#262626 #e4e4e4",
        "step1": "bg:#ffd75f #000000",
        "step2": "bg:#d0d0d0 #000000",
        "step3": "bg:#d7af87 #000000",
        "qr": "bg:#ffffff #000000",
        "qr.dark": "bg:#000000",
        "rule": "#585858",
        "bar": "bg:#303030 #e4e4e4",
        "menu": "bg:#303030 #ffffff",
        "card": "bg:#ffffff #000000",
        "card.back": "#0000af",
        "red": "#d70000",
        "blue": "#005fd7",
        "green": "#008700",
        "plain": "",
        "strong": "bold",
        "quiet": "#a8a8a8",
        "felt quiet": "#afd7af",
        "spotlight quiet": "#d7ffd7",
        "card faded": "bg:#87af87",
        "felt faded": "nobold",
        "lesson": "#d7afff",
        "good": "#87ff87 bold",
        "bad": "#ff8787 bold",
        "felt bad": "#ffafaf",
        "notice": "#ffd75f",
        "chat": "#87d7ff",
        "key": "#ffd75f bold",
        "active": "#ffd75f bold reverse",
        "later": "#87d7ff bold underline",
        "alarm": "bg:#ffffff #d70000 bold reverse",
    }
)

STYLE_WITHOUT_COLOUR = Style(
    [
        (name, look if name.startswith("qr") else re.sub(r"#\w+", "default", look))
        for name, look in STYLE.style_rules
    ]
)
"""For NO_COLOR. A QR code stays black on white: in a dark terminal's own colours it is inverted."""

_TWO_COLOURS = {"H": "red", "D": "red"}
_FOUR_COLOURS = {"H": "red", "D": "blue", "C": "green"}


def suit_style(suit: str, four_colour: bool) -> str:
    return f"card,{(_FOUR_COLOURS if four_colour else _TWO_COLOURS).get(suit, 'plain')}"


def gain_style(gain: Chips) -> str:
    return "good" if gain > 0 else "bad" if gain < 0 else "strong"
