"""The header: versions and a tree of named properties, readable without any stream decoder."""

from typing import Any, NamedTuple, TypeVar

from backpost.decode.cursor import Cursor, MalformedError

MAX_NESTING = 16
_LEAST_ROW_BYTES = 9  # a row holds at least its closing "None"

Properties = dict[str, Any]
T = TypeVar("T")


class Span(NamedTuple):
    """Where a top-level property lies in the file, its name included."""

    name: str
    start: int
    end: int


class Header(NamedTuple):
    """A replay's versions and properties.

    Among the properties, arrays are lists of dicts, structs are dicts, and enumerations are
    strings.
    """

    major_version: int
    minor_version: int
    net_version: int  # 0 where the file has none
    game_type: str
    properties: Properties
    properties_start: int
    spans: tuple[Span, ...]
    end: int  # just past the properties

    def get(self, name: str, kind: type[T]) -> T | None:
        return lookup(self.properties, name, kind)

    def rows(self, name: str) -> list[Properties]:
        """Return an array property's rows, or none: the game leaves out an empty array."""
        return self.get(name, list) or []


def lookup(properties: Properties, name: str, kind: type[T]) -> T | None:
    """Return a property if it has the type expected. Case is ignored, as it varies by build."""
    value = properties.get(name)
    if value is None:
        wanted = name.lower()
        value = next((v for key, v in properties.items() if key.lower() == wanted), None)
    return value if isinstance(value, kind) else None


def read_versions(cursor: Cursor) -> tuple[int, int, int, str]:
    """Read what precedes the properties: the major, minor and net versions and the game type."""
    major, minor = cursor.integer(), cursor.integer()
    net = cursor.integer() if major > 865 and minor > 17 else 0
    return major, minor, net, cursor.text()


def read_header(cursor: Cursor) -> Header:
    major, minor, net, game_type = read_versions(cursor)
    start = cursor.position
    spans: list[Span] = []
    properties = _PropertyReader(cursor, unversioned=(major, minor) == (0, 0)).row(0, spans)
    return Header(major, minor, net, game_type, properties, start, tuple(spans), cursor.position)


class _PropertyReader:
    def __init__(self, cursor: Cursor, *, unversioned: bool) -> None:
        self.cursor = cursor
        # Version 0.0 files of 2015 have wider booleans and no enumeration type.
        self.unversioned = unversioned

    def row(self, depth: int, spans: list[Span] | None = None) -> Properties:
        if depth > MAX_NESTING:
            raise MalformedError(f"its properties nest deeper than the limit of {MAX_NESTING}")
        properties: Properties = {}
        while True:
            start = self.cursor.position
            name = self.cursor.text()
            if name == "None":
                return properties
            kind = self.cursor.text()
            self.cursor.skip(8)  # a size that real files get wrong, and an array index
            # The first of a repeated name wins, as it does in boxcars.
            properties.setdefault(name, self.value(kind, depth))
            if spans is not None:
                spans.append(Span(name, start, self.cursor.position))

    def value(self, kind: str, depth: int) -> Any:
        cursor = self.cursor
        match kind:
            case "IntProperty":
                return cursor.integer()
            case "StrProperty" | "NameProperty":
                return cursor.text()
            case "FloatProperty":
                return cursor.real()
            case "QWordProperty":
                return int.from_bytes(cursor.take(8), "little")
            case "BoolProperty":
                return cursor.take(4 if self.unversioned else 1)[0] == 1
            case "ByteProperty":
                enumeration = cursor.text()
                if self.unversioned:
                    return enumeration
                return cursor.take(1)[0] if enumeration == "None" else cursor.text()
            case "ArrayProperty":
                return [self.row(depth + 1) for _ in range(cursor.count(_LEAST_ROW_BYTES))]
            case "StructProperty":
                cursor.text()
                return self.row(depth + 1)
        raise MalformedError(f"a property of unknown kind {kind[:40]!r}")
