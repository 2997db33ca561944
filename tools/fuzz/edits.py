"""Changes to text and to bytes that several targets make, and zips to make them inside."""

import io
import re
import zipfile
from random import Random

from tools.fuzz.choices import Choices

_TOKEN = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|[\w.:+-]+')
# A value is most often replaced by one of its own shape, which the reader's first checks let by.
_SHAPES = [re.compile(shape) for shape in (rb'".*', rb"\[.*", rb"\d{4}-.*", rb"-?\d.*", rb".*")]
_ALIKE_SHARE = 0.75
_ODD_TOKENS = (
    *(b"", b'""', b"null", b"true", b"[]", b"{}", b"[[]]", b"-1", b"0", b"0.5", b"1e999", b"1e308"),
    *(b"nan", b"NaN", b"inf", b"9" * 20, b"9" * 400, b"9" * 5000, b"0x" + b"f" * 4000, b"[" * 2000),
    *(b'"\\ud800"', b'"\\u0000"', "\u00b2".encode(), '"\u00b2"'.encode(), b'"%b"' % (b"9" * 5000)),
    *(b"0001-01-01T00:00:00+23:59", b'"9999-12-31T23:59:59-23:59"', b"31/02/2024", b"1,234"),
    *(b"0001-01-01", b"9999-12-31", b'" "', b'"../up"', b'"999999999"', b'"XFD1048576"'),
    *(b"2", b"99", b"1000000", b"false", b'"Bye"', b'"final"', b'"Week 0"', b'"=1+1"', b'"a\\nb"'),
)


def _shape_of(token: bytes) -> re.Pattern[bytes]:
    return next(shape for shape in _SHAPES if shape.match(token))


def swap_token(data: bytes, random: Random) -> bytes:
    """Return the data with one value replaced by an odd one, or by another that it holds."""
    tokens = list(_TOKEN.finditer(data))
    if not tokens:
        return data
    # Of a key and its value it is the value that is changed, or few files would get past the keys.
    old = random.choice([token for token in tokens if data[token.end() :][:2] != b" ="] or tokens)
    options = [*_ODD_TOKENS, *(token[0] for token in random.choices(tokens, k=32))]
    alike = [token for token in options if _shape_of(token) is _shape_of(old[0])]
    new = random.choice(alike if random.random() < _ALIKE_SHARE else options)
    return data[: old.start()] + new + data[old.end() :]


def move_line(data: bytes, random: Random) -> bytes:
    """Return the data with one line deleted, or copied to another place."""
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    lines[at : at + 1] = random.choice(([], [random.choice(lines), lines[at]]))
    return b"\n".join(lines)


def edited_bytes(data: bytes, choices: Choices) -> bytes:
    """Return the data with one value swapped, one byte changed or its end cut off."""
    at = choices.below(len(data))
    match choices.below(8):
        case 0:
            return data[:at]
        case 1 | 2:
            return data[:at] + bytes([choices.below(256)]) + data[at + 1 :]
    return swap_token(data, Random(choices.below(2**24)))


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name)
            info.compress_type = method
            with archive.open(info, "w", force_zip64=len(members) > 2) as member:
                member.write(content)
    return buffer.getvalue()


def members_of(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
