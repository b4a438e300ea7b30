"""What a key means on other keyboard layouts, or why it means nothing."""

import unicodedata

# Greek has one layout. Cyrillic has several, on which one letter is Hit here and Surrender there.
_FROM_GREEK = str.maketrans("ερτυθιοπασδφγηξκλζχψωβνμ", "ertyuiopasdfghjklzxcvbnm")
_AZERTY_DIGIT_ROW = "&é\"'(§è_çà"


def latin_keys(typed: str) -> str:
    """The small Latin letters and ASCII digits on the keys that typed this, where it is certain."""
    keys = ""
    for key in typed:
        if key.isdecimal():
            key = str(int(key))
        elif unicodedata.east_asian_width(key) == "F":  # full width
            key = unicodedata.normalize("NFKC", key)
        keys += key.lower().translate(_FROM_GREEK)
    return keys


def layout_advice(key: str) -> str | None:
    """Why this key meant nothing, if the keyboard's layout is the likely cause."""
    if len(key) != 1:
        return None
    if key in _AZERTY_DIGIT_ROW:
        return f"Your keyboard layout typed {key}. For a digit, hold Shift or use the keypad."
    if key.isascii() or not key.isalpha():
        return None
    script = unicodedata.name(key, "another").split()[0].capitalize()
    if script == "Latin":
        return f"Your keyboard layout typed {key}. Keys here are plain letters and digits."
    return f"Your keyboard layout is typing {script} letters. Switch it to a Latin one to play."
