"""Writing to the terminal. Names in replays are untrusted, so nothing here reads markup."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self, TextIO, TypeVar

import click
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from backpost.errors import BackpostError

T = TypeVar("T")
Item = TypeVar("Item")
Blocks = list[RenderableType | None]

UNKNOWN = "-"
SCREEN_WIDTH = 80  # tables are laid out to fit this
COLUMN_GAP = 2
_NARROWEST_COLUMNS = 40
TEAM_STYLES = {"blue": "dodger_blue1", "orange": "dark_orange"}
# Control characters, line and direction marks that rearrange a row, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Replace each character that a terminal would obey with a question mark."""
    return _UNSAFE.sub("?", str(text))


def styled(text: object, style: str = "") -> Text:
    return Text(printable(text), style=style)


def shortened(text: object, width: int, style: str = "") -> Text:
    """Return text that is cut, with an ellipsis, to `width` cells of the terminal."""
    result = styled(text, style)
    result.truncate(width, overflow="ellipsis")
    return result


def number(value: float | None, digits: int = 0, unit: str = "") -> str:
    return UNKNOWN if value is None else f"{value:,.{digits}f}{unit}"


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def table(
    title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1
) -> Table:
    """Build a table. The first `left` columns are aligned left, and the rest right."""
    result = Table(
        title=styled(title, "bold") if title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="dim",
        min_width=min(len(title or ""), SCREEN_WIDTH - COLUMN_GAP),
    )
    for index, name in enumerate(columns):
        heading = Text("\n".join(map(printable, name.split("\n"))))
        result.add_column(heading, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        result.add_row(
            *(c if isinstance(c, Text) else styled(UNKNOWN if c is None else c) for c in row)
        )
    return result


def bullets(title: str, lines: Sequence[str], title_style: str = "bold") -> Group | None:
    """Build a bulleted list under a title, or return None if there are no lines."""
    if not lines:
        return None
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row("-", styled(line))
    return Group(styled(title, title_style), grid)


def show(*blocks: RenderableType | None) -> None:
    """Print blocks to stdout, each followed by a blank line."""
    out = console()
    for block in blocks:
        if block is not None:
            out.print(styled(block) if isinstance(block, str) else block)
            out.print()


def say(*lines: str, err: bool = False) -> None:
    click.echo("\n".join(map(printable, lines)), err=err)


def say_indented(*paragraphs: str, indent: int = 2, style: str = "") -> None:
    """Print indented paragraphs, wrapped to the same width as tables."""
    out, margin = console(), " " * indent
    for paragraph in paragraphs:
        for line in styled(paragraph, style).wrap(out, max(out.width - indent, 20)):
            line.rstrip()
            out.print(styled(margin) + line, soft_wrap=True)


def print_paragraph(text: str, indent: str = "  ") -> None:
    click.echo(_wrapped(indent + printable(text), " " * len(indent), sys.stdout))


def print_json(value: Any) -> None:
    """Print one line of ASCII JSON, which survives any console encoding."""
    click.echo(json.dumps(value, allow_nan=False, separators=(",", ":")))


def print_error(message: str) -> None:
    _print_notice("error: ", "red", message)


def print_warning(message: str) -> None:
    _print_notice("warning: ", "yellow", message)


def _print_notice(label: str, colour: str, message: str) -> None:
    first, *rest = map(printable, message.split("\n"))
    lines = [label + first, *(f"  {line}" for line in rest)]
    text = "\n".join(_wrapped(line, "  ", sys.stderr) for line in lines)
    word = label.strip()
    click.echo(click.style(word, fg=colour) + text.removeprefix(word), file=sys.stderr)


def _wrapped(line: str, hang: str, stream: TextIO) -> str:
    """Wrap a line to fit the screen. In a pipe it stays whole, so that it can be searched."""
    if not stream.isatty():
        return line
    width = max(shutil.get_terminal_size().columns - 1, _NARROWEST_COLUMNS)
    return textwrap.fill(
        line, width, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
    )


class Bar:
    """A progress bar on stderr, drawn only if that is a terminal. Use it in a `with`."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self._progress = None
        if sys.stderr.isatty() and (total is None or total > 1):
            from rich import progress  # It is slow to import, and most runs draw no bar.

            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._task = self._progress.add_task(printable(label), total=total)
        self.done = 0

    def __enter__(self) -> Self:
        if self._progress:
            self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress:
            self._progress.stop()

    def update(self, label: str | None, done: int, total: int | None = None) -> None:
        self.done = done
        if self._progress:
            self._progress.update(self._task, description=label, completed=done, total=total)

    def step(self, total: int | None = None) -> None:
        self.update(None, self.done + 1, total)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Hide the bar while results are printed. Messages on stderr go above it by themselves."""
        if self._progress and sys.stdout.isatty():
            self._progress.stop()
            yield
            self._progress.start()
        else:
            yield


def with_progress(items: Iterable[T], total: int | None, label: str) -> Iterator[T]:
    """Yield `items` under a progress bar. The caller may print as it goes."""
    with Bar(label, total) as bar:
        for item in items:
            bar.step()
            with bar.aside():
                yield item


def each_result(
    outcomes: Iterable[tuple[Item, T | BackpostError]],
    total: int | None,
    label: str,
    *,
    as_json: bool,
) -> Iterator[tuple[Item, T | None]]:
    """Yield each file of a batch with its result. An error is printed, and yields None."""
    for file, outcome in with_progress(outcomes, total, label):
        if isinstance(outcome, BackpostError):
            print_error(str(outcome))
            if as_json:
                print_json({"file": str(file), "error": str(outcome)})
            yield file, None
        else:
            yield file, outcome
