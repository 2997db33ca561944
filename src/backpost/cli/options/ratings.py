"""The options that the `ratings` commands share, and what they select."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from backpost.cli.options.common import together
from backpost.cli.options.library import library_option, parse_team_size
from backpost.cli.options.ratings_source import load_history, load_library_history
from backpost.cli.options.table_files import encoding_option, refuse_other_formats
from backpost.cli.views.terminal import print_json, print_warning, printable, show
from backpost.disk import write_atomically
from backpost.errors import BackpostError, SettingsError
from backpost.ratings import History, Ladder
from backpost.ratings.history import some_of
from backpost.ratings.readers import tables_in
from backpost.ratings.saved import load_settings, saved_stats, settings_path, with_changes
from backpost.ratings.settings import MODELS, Settings
from backpost.tables import DateOrder, csv_bytes, csv_text, parse_number

MODEL_NAMES = tuple(MODELS)
FILE = click.Path(path_type=Path)


def note(message: str) -> None:
    click.echo(click.style(printable(message), dim=True), err=True)


@dataclass(frozen=True)
class Choices:
    team_size: int | None
    mode: str | None
    league: str | None
    library_path: Path | None
    date_order: DateOrder | None
    encoding: str | None
    columns: tuple[str, ...]
    stat: str | None
    gamma: float | None
    k: float | None
    assignments: tuple[str, ...]
    settings_file: Path | None
    defaults: bool
    as_json: bool
    as_csv: bool
    output: Path | None

    def history(self, files: Sequence[Path]) -> History:
        if self.as_json and self.as_csv:
            raise click.UsageError("Choose one of --json and --csv.")
        refuse_overwriting(self.output, files)
        if files and self.league:
            raise click.UsageError("--league chooses from the library. Leave out it or FILE.")
        stats = self._stats()
        if files:
            history = load_history(files, self.date_order, self.encoding, self._columns(), stats)
        else:
            history = load_library_history(self.library_path, self.league, stats)
        for remark in history.notes:
            note(remark)
        for warning in history.warnings:
            print_warning(warning)
        if history.skipped and history.ladders:
            print_warning(f"skipped {len(history.skipped):,}: {history.describe_skipped()}.")
            for reason in history.skipped_by_reason():
                note(
                    f"  {reason}: {some_of([s.id for s in history.skipped if s.reason == reason])}"
                )
        return history

    def _stats(self) -> Iterator[str]:
        """Yield the formulas that were typed or saved. Only a library needs to know them."""
        yield from (text for name, text in self.changes().items() if name.endswith("stat"))
        if not self.defaults:
            yield from saved_stats(self.settings_file)

    def _columns(self) -> dict[str, str]:
        pairs = [text.partition("=")[::2] for text in self.columns]
        if not all(name.strip() and heading.strip() for name, heading in pairs):
            raise click.UsageError('Write --column like "score=Points".')
        return dict(pairs)

    def ladder(self, history: History, team_size: int | None = None) -> Ladder:
        ladder = history.ladder(self.team_size or team_size, self.mode)
        others = [
            f"{other.name} ({len(other):,})" for other in history.ladders if other is not ladder
        ]
        if others and not (self.team_size or self.mode):
            note(f"Other ladders, for --team-size and --mode: {', '.join(others)}.")
        return ladder

    def changes(self) -> dict[str, Any]:
        given = {"stat": self.stat, "gamma": self.gamma, "k": self.k}
        changes: dict[str, Any] = {name: v for name, v in given.items() if v is not None}
        for assignment in self.assignments:
            name, _, text = assignment.partition("=")
            name = name.strip().lower().replace("-", "_")
            try:
                changes[name] = text if name.endswith("stat") else parse_number(text)
            except ValueError:
                changes[name] = None
            if changes[name] in (None, ""):
                raise click.UsageError(f"--set {printable(assignment)}: write it like gamma=4.")
        return changes

    def model(self, chosen: str | None) -> str:
        """Return the model chosen. By default it is Elo only if a setting of Elo's was given."""
        return chosen or ("filter" if self.changes().keys() <= _names("filter") else "elo")

    def settings(self, ladder: Ladder, *models: str, saved: bool = True) -> list[Settings]:
        """Return each model's settings: its defaults, under what was saved and then typed."""
        typed = self.changes()
        if unknown := [name for name in typed if not any(name in _names(m) for m in models)]:
            raise SettingsError(
                f'{" or ".join(models)} has no setting "{unknown[0]}". '
                f"Settings: {', '.join(sorted(set().union(*map(_names, models))))}."
            )
        if self.stat is not None:
            typed.setdefault("share_stat", self.stat)
        chosen = []
        for model in models:
            base = MODELS[model]()
            if saved and not self.defaults:
                base = load_settings(ladder, model, self.settings_file)
                if base != MODELS[model]():
                    path = self.settings_file or settings_path()
                    note(f"Using tuned {model} settings from {path}; --defaults ignores them.")
                elif self.settings_file:
                    note(f"{self.settings_file} has no tuned {model} settings for {ladder.name}.")
            chosen.append(
                with_changes(base, {n: v for n, v in typed.items() if n in _names(model)})
            )
        return chosen

    @property
    def for_people(self) -> bool:
        return not (self.as_json or self.as_csv or self.output)

    def emit(
        self,
        document: dict[str, Any],
        rows: Iterable[dict[str, Any]],
        view: Callable[[], Sequence[RenderableType | None]],
        columns: Sequence[str] = (),
    ) -> None:
        """Give the result as JSON, as CSV of `rows`, or as tables."""
        document = {"schema": 1, **document}
        if self.for_people:
            show(*view())
        elif self.as_json and not self.output:
            print_json(document)
        elif self.output and (self.as_json or self.output.suffix.lower() == ".json"):
            write_atomically(self.output, json.dumps(document, allow_nan=False).encode() + b"\n")
        else:
            listed = list(rows)
            columns = columns or list(listed[0])
            cells = [[_csv_cell(value) for value in row.values()] for row in listed]
            if self.output:
                write_atomically(self.output, csv_bytes(columns, cells))
            else:
                # As bytes, or Windows would re-encode a redirected stream and lose names.
                lines = csv_text(columns, cells).split("\n")
                click.echo("\n".join(map(printable, lines)).encode(), nl=False)
        if self.output:
            note(f"Wrote {self.output}.")


def _csv_cell(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(value)
    return round(value, 6) if isinstance(value, float) else value


def _names(model: str) -> set[str]:
    return {field.name for field in fields(MODELS[model])}


def refuse_overwriting(output: Path | None, sources: Sequence[Path]) -> None:
    refuse_other_formats(output, "a .csv or .json file")
    read = (file for source in sources for file in tables_in(source) if file.exists())
    if output and output.exists() and any(map(output.samefile, read)):
        raise BackpostError(f"{output}: is the file being read. Write to another name.")


_OPTIONS = (
    click.option("--team-size", callback=parse_team_size, metavar="N", help="The ladder's size."),
    click.option("--mode", help="The ladder's mode.  [default: the one most played]"),
    click.option("--league", metavar="NAME_OR_FILE", help="Only this league of the library."),
    library_option,
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first"]),
        help="How the file means a date such as 01/02/2024.",
    ),
    encoding_option,
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=HEADING",
        help='The heading that holds a column, as in "score=Points". Repeat for more.',
    ),
    click.option(
        "--stat",
        metavar="STAT",
        help='none, score, better-score, site-rating, or a sum like "score + 2*touches".',
    ),
    click.option("--gamma", type=float, help="Elo: how unevenly the stat shares out a change."),
    click.option("--k", type=float, help="Elo: the most a series is worth."),
    click.option(
        "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Any other setting."
    ),
    click.option(
        "--settings", "settings_file", type=FILE, metavar="FILE", help="Where tuned settings live."
    ),
    click.option("--defaults", is_flag=True, help="Ignore tuned settings."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option("--output", "-o", type=FILE, metavar="FILE", help="Write a .csv or .json file."),
)


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options, and passes them as one `choices` argument."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        shared = {field.name: arguments.pop(field.name) for field in fields(Choices)}
        command(choices=Choices(**shared), **arguments)

    return together(*_OPTIONS)(gathered)
