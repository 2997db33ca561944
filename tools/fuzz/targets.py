"""Every target: its seeds, and a function of bytes that may return or raise a BackpostError."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from backpost import BackpostError
from backpost.decode.container import parse_container
from backpost.match.build import build_match
from tools.fuzz import columns, replays, scripts, signatures, texts
from tools.fuzz.choices import random_choices


class Target(NamedTuple):
    """Both functions may write in the current folder. `run` may name the stages that it reached.

    Coverage guides the changes to `bytes` and `text`. An input of `choices` is drawn at random.
    """

    seeds: Callable[[], list[bytes]]
    run: Callable[[bytes], Sequence[str] | None]
    form: Literal["bytes", "text", "choices"] = "bytes"


def _run_container(data: bytes) -> None:
    with suppress(BackpostError):
        build_match(parse_container(data, "fuzzed").header, None)
    signatures.run_container(data)


TARGETS = {
    "container": Target(signatures.container_seeds, _run_container),
    "replay-native": Target(random_choices, partial(replays.run, "native"), "choices"),
    "replay-portable": Target(random_choices, partial(replays.run, "portable"), "choices"),
    "columns": Target(random_choices, columns.run, "choices"),
    "script": Target(random_choices, scripts.run, "choices"),
    "sidecar": Target(signatures.sidecar_seeds, signatures.run_sidecar, "text"),
    "old-sidecar": Target(signatures.old_sidecar_seeds, signatures.run_sidecar, "text"),
    "chain": Target(signatures.chain_seeds, signatures.run_chain, "text"),
    "table": Target(texts.table_seeds, texts.run_table, "text"),
    "series": Target(texts.series_seeds, texts.run_series, "text"),
    "formula": Target(texts.formula_seeds, texts.run_formula, "text"),
    "league": Target(texts.league_seeds, texts.run_league, "text"),
    "rosters": Target(texts.roster_seeds, texts.run_rosters, "text"),
    "zip": Target(texts.zip_seeds, texts.run_zip),
}
