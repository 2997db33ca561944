"""Every target: its seeds, and a function of bytes that may return or raise a BackpostError."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Literal, NamedTuple

Seeds = Callable[[], list[bytes]]
Run = Callable[[bytes], Sequence[str] | None]  # it may name the stages that the input reached


class Target(NamedTuple):
    """Two functions in this package, by name, so that a run instruments only what it needs.

    Both may write in the current folder. Coverage guides the changes to an input of `bytes` or
    `text`. An input of `choices` is drawn at random.
    """

    run: str
    seeds: str = "choices:random_choices"
    form: Literal["bytes", "text", "choices"] = "choices"

    def load(self) -> tuple[Seeds, Run]:
        return resolve_name(f"tools.fuzz.{self.seeds}"), resolve_name(f"tools.fuzz.{self.run}")


TARGETS = {
    "container": Target("signatures:run_container", "signatures:container_seeds", "bytes"),
    "replay-native": Target("replays:run_native"),
    "replay-portable": Target("replays:run_portable"),
    "columns": Target("columns:run"),
    "script": Target("scripts:run"),
    "sidecar": Target("signatures:run_sidecar", "signatures:sidecar_seeds", "text"),
    "old-sidecar": Target("signatures:run_sidecar", "signatures:old_sidecar_seeds", "text"),
    "chain": Target("signatures:run_chain", "signatures:chain_seeds", "text"),
    "table": Target("texts:run_table", "texts:table_seeds", "text"),
    "series": Target("texts:run_series", "texts:series_seeds", "text"),
    "formula": Target("texts:run_formula", "texts:formula_seeds", "text"),
    "zip": Target("texts:run_zip", "texts:zip_seeds", "bytes"),
    "league": Target("leagues:run_league", "leagues:league_seeds", "text"),
    "rosters": Target("leagues:run_rosters", "leagues:roster_seeds", "text"),
    "schedule": Target("leagues:run_schedule", "leagues:schedule_seeds", "text"),
    "workbook": Target("workbooks:run"),
    "backup": Target("backups:run"),
    "submission": Target("submissions:run"),
    "forms": Target("forms:run"),
}
