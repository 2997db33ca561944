"""Every target: its seeds, and a function of bytes that may return or raise a BackpostError."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from backpost import BackpostError
from backpost.decode.container import parse_container
from backpost.match.build import build_match
from tools.fuzz import columns, replays, scripts, signatures, texts
from tools.fuzz.choices import random_choices


class Target(NamedTuple):
    """Both functions may write in the current folder."""

    seeds: Callable[[], list[bytes]]
    run: Callable[[bytes], None]
    is_text: bool = False


def _run_container(data: bytes) -> None:
    with suppress(BackpostError):
        build_match(parse_container(data, "fuzzed").header, None)
    signatures.run_container(data)


TARGETS = {
    "container": Target(signatures.container_seeds, _run_container),
    "replay-native": Target(random_choices, partial(replays.run, "native")),
    "replay-portable": Target(random_choices, partial(replays.run, "portable")),
    "columns": Target(random_choices, columns.run),
    "script": Target(random_choices, scripts.run),
    "sidecar": Target(signatures.sidecar_seeds, signatures.run_sidecar, is_text=True),
    "old-sidecar": Target(signatures.old_sidecar_seeds, signatures.run_sidecar, is_text=True),
    "chain": Target(signatures.chain_seeds, signatures.run_chain, is_text=True),
    "table": Target(texts.table_seeds, texts.run_table, is_text=True),
    "series": Target(texts.series_seeds, texts.run_series, is_text=True),
    "formula": Target(texts.formula_seeds, texts.run_formula, is_text=True),
    "league": Target(texts.league_seeds, texts.run_league, is_text=True),
    "rosters": Target(texts.roster_seeds, texts.run_rosters, is_text=True),
    "zip": Target(texts.zip_seeds, texts.run_zip),
}
