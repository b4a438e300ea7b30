"""The reactions' keys, and how each is drawn where there are no emoji."""

from upcard_protocol.words import REACTIONS

REACTION_KEYS = {"+": "clap", "=": "laugh", "!": "wow", "#": "ouch", "*": "luck"}

_FACES = {"clap": "\\o/", "laugh": ":D", "wow": ":O", "ouch": ":(", "luck": "GL"}
_FACE_OF = {REACTIONS[name]: face for name, face in _FACES.items()}


def shown_reaction(emoji: str, ascii_only: bool) -> str:
    """The emoji, or a face made of letters."""
    return _FACE_OF.get(emoji, emoji) if ascii_only else emoji
