"""A TOML file that a person typed: parsing it within limits, and finding a key's line."""

import re
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

from backpost.library.errors import LeagueError
from backpost.tables import column_key, read_text

# The keys and list positions that lead to a value, such as ("teams", 0, "name").
Location = tuple[str | int, ...]

_MAX_CHARACTERS = 1_000_000
_MAX_DOTS_A_LINE = 200  # tomllib's memory grows with the square of a dotted key's parts
_MAX_DIGITS = 40  # the longest account id has 32
_HINTS_FOR_PASTED_TEXT = {
    "\u201c": " Type straight quotes, not curly ones.",
    "\xa0": " It holds no-break spaces, as text from a web page does; type plain ones.",
    "```": " Remove the lines with ```.",
}
_LINE_MARK = "--line--"
_END_OF_KEY = re.compile(r"""(?<=\w)(?=["']?[ \t]*=)""")
# A line such as a ruling's reason. It can hide no key, unless it ends a string of several lines.
_ONLY_TEXT = re.compile(r"""(?!.*'{3})\w+ = "(?:[^"\\]|\\.)*+["]""")
_HEADING = re.compile(r"\s*\[+\s*[A-Za-z][\w. \t-]*\]+\s*(#.*)?")


class Document:
    """A league's keys and values, with the name that messages give them."""

    warnings: tuple[str, ...] = ()

    def __init__(self, name: str, values: dict[str, Any]) -> None:
        self.name, self.values = name, values

    def place(self, location: Location) -> str:
        """Return where a value is, in words that let its author find it."""
        return self.name

    def error(self, location: Location, problem: str) -> LeagueError:
        """Return an error that begins with the place of the value at fault."""
        return LeagueError(f"{self.place(location)}: {problem}")


class TomlFile(Document):
    """A parsed file, whose errors name the line and the table."""

    def __init__(self, path: Path) -> None:
        text, self.warnings = read_text(path)
        self._lines = re.split(r"\r\n|\r|\n", text)
        try:
            if len(text) > _MAX_CHARACTERS:
                raise ValueError(f"it is longer than the limit of {_MAX_CHARACTERS:,} characters")
            super().__init__(str(path), _parse(self._lines))
        except (ValueError, RecursionError) as error:
            hint = "".join(words for mark, words in _HINTS_FOR_PASTED_TEXT.items() if mark in text)
            raise LeagueError(f"{path}: is not valid TOML: {error}.{hint}") from None

    def place(self, location: Location) -> str:
        place = [self.name]
        if line := self._line_of(location):
            place.append(f"line {line}")
        match location:
            case (table, int(index), *_):
                place.append(f"[[{table}]] number {index + 1}")
            case (table, _):
                place.append(f"[{table}]")
        return ", ".join(place)

    def _line_of(self, location: Location) -> str | None:
        """Return the line of a key or, if the key is missing, of the table that lacks it.

        tomllib keeps no positions, so the text is parsed again with its line numbers in its keys.
        """
        line, node = None, self._with_line_numbers
        for step in location:
            if isinstance(node, list) and isinstance(step, int) and step < len(node):
                node = node[step]
            elif isinstance(node, dict):
                keys = {column_key(key.partition(_LINE_MARK)[0]): key for key in node}
                key = keys.get(str(step), "")
                line, node = key.partition(_LINE_MARK)[2] or line, node.get(key)
            if isinstance(node, dict) and node:
                line = next(iter(node)).partition(_LINE_MARK)[2] or line
        return line

    @cached_property
    def _with_line_numbers(self) -> Any:
        """Parse a copy in which each key ends in its line, and each heading adds such a key."""
        marked = []
        for number, line in enumerate(self._lines, start=1):
            marked.append(_END_OF_KEY.sub(f"{_LINE_MARK}{number}", line))
            if _HEADING.fullmatch(line):
                marked.append(f"{_LINE_MARK}{number} = 0")
        try:
            return tomllib.loads("\n".join(marked))
        except (ValueError, RecursionError):  # a line inside a list only looked like a heading
            return None


def _parse(lines: list[str]) -> dict[str, Any]:
    """Parse TOML, and raise ValueError if it is invalid or past a limit."""
    dotted = (line for line in lines if line.count(".") > _MAX_DOTS_A_LINE)
    if not all(map(_ONLY_TEXT.fullmatch, dotted)):
        raise ValueError(f"a line has over {_MAX_DOTS_A_LINE} full stops")
    document = tomllib.loads("\n".join(lines))
    values: list[Any] = [document]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS:
            raise ValueError(f"a number has over {_MAX_DIGITS} digits")
    return document
