"""Choosing a stream decoder, and falling back when it cannot read a file."""

import importlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar, cast

from backpost.decode import cache
from backpost.decode.columns import Columns
from backpost.decode.container import Container, parse_container
from backpost.decode.tables import check_decodable
from backpost.errors import BackpostError, SettingsError, StreamError

T = TypeVar("T")

_DECODERS = ("native", "portable")
_MAX_CAUSE_CHARACTERS = 160  # boxcars appends a dump of its state


class Decoder(Protocol):
    def version(self) -> str: ...
    def decode(self, data: bytes, wanted: Sequence[str]) -> Columns: ...
    def to_json(self, data: bytes) -> bytes: ...


def decoders() -> Iterator[Decoder]:
    """Yield the installed decoders, quickest first, or the one that BACKPOST_DECODER names."""
    forced = os.environ.get("BACKPOST_DECODER", "").strip().lower()
    if forced and forced not in _DECODERS:
        raise SettingsError(f"BACKPOST_DECODER is {forced!r}. Set it to native or portable.")
    found = False
    for name in (forced,) if forced else _DECODERS:
        try:
            module = importlib.import_module(f"backpost.decode.{name}")
        except ImportError:
            continue
        found = True
        yield cast(Decoder, module)
    if not found:
        raise BackpostError(
            f"The {forced or 'stream'} decoder is not installed. Reinstall backpost (the native "
            "decoder needs Rust or a prebuilt wheel), or unset BACKPOST_DECODER."
        )


def describe_decoder() -> str:
    return next(decoders()).version()


def undecodable_advice(container: Container) -> str:
    if container.body_crc_ok:
        return "If it comes from a new game patch, upgrade backpost and subtr-actor-py."
    return "The file is damaged: copy or download it again."


def decode_stream(data: bytes, wanted: Sequence[str], cache_key: str | None) -> Columns:
    """Decode a file that has passed `check_decodable`, using the cache if given a key.

    Raises StreamError if no decoder can read it.
    """

    def decode(decoder: Decoder) -> Columns:
        if cache_key is None:
            return decoder.decode(data, wanted)
        entry = cache.entry_path(cache_key, decoder.version(), wanted)
        columns = cache.read(entry)
        if columns is None:
            columns = decoder.decode(data, wanted)
            cache.write(entry, columns)
        return columns

    return _first_that_reads(decode)


def raw_json(data: bytes) -> bytes:
    """Return all that boxcars reads, as its own JSON. Raises StreamError if it cannot."""
    check_decodable(data, parse_container(data, "replay"))
    return _first_that_reads(lambda decoder: decoder.to_json(data))


def _first_that_reads(read: Callable[[Decoder], T]) -> T:
    causes = []
    for decoder in decoders():
        try:
            return read(decoder)
        except StreamError as error:
            causes.append(str(error))
    cause = causes[0].partition(". Context")[0].partition("\n")[0]
    raise StreamError(cause.rstrip(". ")[:_MAX_CAUSE_CHARACTERS])
