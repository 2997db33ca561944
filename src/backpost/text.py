"""Users' text, made fit to store and to compare, and wording that many messages share."""

import unicodedata


def storable(text: str) -> str:
    """Without the lone surrogates of a badly encoded name, which SQLite refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def fold(text: str) -> str:
    """One spelling for what people would call the same name."""
    return " ".join(unicodedata.normalize("NFKC", storable(text)).casefold().split())


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
