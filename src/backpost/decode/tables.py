"""Checks the body's tables before boxcars reads them, since it aborts when memory runs out."""

from backpost.decode.container import Container, list_length, read_body
from backpost.decode.cursor import Cursor, MalformedError
from backpost.errors import StreamError

# boxcars copies a class's attributes for each object of it. Real files have 500 of each.
MAX_OBJECT_ATTRIBUTES = 4_000_000
_CLASS_BYTES, _ATTRIBUTE_BYTES = 12, 8


def check_decodable(data: bytes, container: Container) -> None:
    """Raises StreamError if boxcars would read other bytes than we checked, or need gigabytes."""
    header, body_start, body_end = container.header, container.body_start, container.body_end
    # boxcars looks for the body where the properties end, whatever length the header claims.
    if header.end != body_start:
        raise StreamError("its header is longer than its properties")
    # It passes over a property that is a plain byte, and could take another count than we did.
    if sum(span.name.lower() == "numframes" for span in header.spans) > 1:
        raise StreamError("its header counts its frames twice")
    try:
        start = read_body(data, body_start).tables_start
        objects, attributes = _count(Cursor(data, start, body_end))
    except MalformedError as error:
        raise StreamError(f"its tables cannot be read: {error}") from None
    if objects * attributes > MAX_OBJECT_ATTRIBUTES:
        raise StreamError(f"{objects:,} objects with {attributes:,} attributes is past the limit")


def _count(cursor: Cursor) -> tuple[int, int]:
    """Return the number of objects, and the number of attributes in all classes together."""
    _skip_texts(cursor)  # packages
    objects = _skip_texts(cursor)
    _skip_texts(cursor)  # names
    for _ in range(list_length(cursor)):  # classes: name, index
        cursor.skip(cursor.integer())
        cursor.skip(4)
    attributes = 0
    for _ in range(list_length(cursor)):
        cursor.skip(_CLASS_BYTES)
        count = list_length(cursor)
        cursor.skip(count * _ATTRIBUTE_BYTES)
        attributes += count
    return objects, attributes


def _skip_texts(cursor: Cursor) -> int:
    """Move past a list of texts, and return how many it holds."""
    count = list_length(cursor)
    for _ in range(count):
        size = cursor.integer()
        cursor.skip(size if size >= 0 else -2 * size)  # a negative length counts UTF-16 units
    return count
