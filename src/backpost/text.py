"""Users' text, made fit to store and to compare, and wording that many messages share."""

import unicodedata


def storable(text: str) -> str:
    """Replace the lone surrogates of a badly encoded name, which SQLite refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def fold(text: str) -> str:
    """Return the form in which text is compared: case, spacing and full-width forms are ignored."""
    return " ".join(unicodedata.normalize("NFKC", storable(text)).casefold().split())


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Return a count with its noun, such as `1 game` or `1,200 games`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
