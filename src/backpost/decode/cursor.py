"""Little-endian reads that check every declared length before using it."""

import struct

_INT = struct.Struct("<i")
_FLOAT = struct.Struct("<f")
_MAX_TEXT_CHARACTERS = 10_000  # boxcars refuses longer ones too


class MalformedError(Exception):
    """The bytes are not what the format says. Callers add the file's name."""


class Cursor:
    """A position within `data[start:end]`."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self.data = data
        self.position = start
        self.end = min(end, len(data))

    def skip(self, size: int) -> int:
        """Move past `size` bytes and return where they began."""
        start = self.position
        if not 0 <= size <= self.end - start:
            raise MalformedError(f"a length of {size} at byte {start} runs past its section")
        self.position = start + size
        return start

    def take(self, size: int) -> bytes:
        start = self.skip(size)
        return self.data[start : self.position]

    def integer(self) -> int:
        value: int = _INT.unpack_from(self.data, self.skip(4))[0]
        return value

    def real(self) -> float:
        return float(_FLOAT.unpack_from(self.data, self.skip(4))[0])

    def count(self, least_item_size: int) -> int:
        """Read a list's length, and refuse it if that many items cannot fit."""
        count = self.integer()
        if not 0 <= count * least_item_size <= self.end - self.position:
            raise MalformedError(f"a list of {count} at byte {self.position - 4} cannot fit")
        return count

    def text(self) -> str:
        """Read a zero-terminated string: Windows-1252, or UTF-16 when its length is negative."""
        size = self.integer()
        if abs(size) > _MAX_TEXT_CHARACTERS:
            raise MalformedError(f"a text of {abs(size)} characters at byte {self.position - 4}")
        if size < 0:
            return self.take(-2 * size)[:-2].decode("utf-16-le", "replace")
        start = self.skip(size)
        letters = self.data[start : start + size - 1]
        # Nearly every text is ASCII, which Python decodes several times as quickly.
        return letters.decode("ascii" if letters.isascii() else "cp1252", "replace")
