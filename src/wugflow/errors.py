"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in a file or setting. Its message gives the place, the cause and the remedy."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or else the choices.

    >>> suggest("epocs", ["epochs", "units"])
    "Did you mean 'epochs'?"
    """
    choices = sorted(known)
    if close := get_close_matches(word, choices, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(choices[:30])}."
