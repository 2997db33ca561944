"""The interactive menu: a category, then a replay, then one key."""

import sys
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from backpost.cli.commands.signatures import sign_one, verify_one
from backpost.cli.views.terminal import bullets, print_error, printable, show, with_progress
from backpost.demo import SAMPLE_REPLAY
from backpost.disk import data_folder, write_atomically
from backpost.errors import BackpostError
from backpost.sources.game_folders import candidate_folders, game_folders
from backpost.workers.faults import attempt, logged

if TYPE_CHECKING:
    from backpost.report.results import Report
    from backpost.sources.headers import Category, Listing

_VIEWS = {
    "a": "analyze",
    "g": "goals",
    "t": "stats",
    "k": "kickoff",
    "o": "boost",
    "r": "rotation",
}
_KEYS = (
    "w watch  m my match  g goals  t stats  o boost  k kickoff  r rotation  a all\n"
    "b bots  s sign  v verify  Enter back to the list  q quit"
)
_RLR_TOOLS_FOLDER = Path("assets", "replays")
_BACK = "back"
_WATCHED_PAGE = "watched.html"  # one file, so that watching leaves no heap of pages behind


@click.command("menu")
@click.argument(
    "folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def menu(folder: Path | None) -> None:
    """Browse replays; the same as `backpost` or `backpost FOLDER`.

    FOLDER's subfolders are its categories. Without one, the game's own folders are used.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(click.get_current_context().find_root().get_help())
        return
    from backpost.sources.headers import categories

    nearby = [_RLR_TOOLS_FOLDER] if _RLR_TOOLS_FOLDER.is_dir() else []
    found = categories([folder] if folder else [*game_folders(), *nearby])
    if not found:
        _offer_demo([folder] if folder else [*candidate_folders(), _RLR_TOOLS_FOLDER])
    elif len(found) == 1:
        _browse(found[0], can_go_back=False)
    else:
        choices = [(f"{category.name} ({len(category.files)})", category) for category in found]
        while True:
            _browse(_choose("Category", choices), can_go_back=True)


def _offer_demo(looked_in: list[Path]) -> None:
    show(
        bullets("No replays found. Looked in:", [str(folder) for folder in looked_in]),
        "Save a replay after a match, or name a folder: backpost FOLDER",
    )
    if click.confirm("Open the synthetic demo match instead?", default=True):
        _open(SAMPLE_REPLAY)


def _browse(category: "Category", *, can_go_back: bool) -> None:
    from backpost.decode.cache import quick_keys
    from backpost.sources.headers import list_replay

    files = with_progress(category.files, len(category.files), "Reading headers")
    listings = sorted(map(list_replay, files), key=lambda item: item.started_at, reverse=True)
    chosen = None
    while True:
        parsed = quick_keys()
        choices: list[tuple[str, Any]] = [(_line(item, parsed), item) for item in listings]
        choices += [("  Back to the categories", _BACK)] if can_go_back else []
        chosen = _choose(f"Replay in {category.name}", choices, chosen)
        if chosen == _BACK:
            return
        _open(chosen.path)


def _line(item: "Listing", parsed: set[str]) -> str:
    if item.problem:
        return f"! unreadable: {item.path.name}"
    tick = "✓" if "utf" in (sys.stdout.encoding or "").lower() else "*"
    when = item.started_at.replace("T", " ")[:16]
    # The filter searches all of this, the part past the screen's edge too.
    who = " | ".join(filter(None, (", ".join(item.players), item.title, item.path.stem)))
    mark = tick if item.cache_key in parsed else " "
    return f"{mark} {when:16} {item.mode:14} {item.score:>5}  {who}"


def _choose(question: str, choices: list[tuple[str, Any]], default: Any = None) -> Any:
    import questionary

    prompt = questionary.select(
        printable(question),
        [questionary.Choice(printable(title), value) for title, value in choices],
        default=default,
        use_search_filter=True,
        use_jk_keys=False,
        instruction="(type to filter, arrows, Enter; Ctrl-C quits)",
        erase_when_done=True,
    )
    try:
        return prompt.unsafe_ask()
    except (KeyboardInterrupt, EOFError):
        raise click.exceptions.Exit(0) from None


def _open(path: Path) -> None:
    from backpost.cli.commands.analyze import print_warnings, show_report
    from backpost.report.analyze import analyze

    report = logged(path, attempt(analyze, path))
    if isinstance(report, BackpostError):
        print_error(str(report))
        return
    show_report(report, "menu")
    print_warnings(report)
    while True:
        key = _read_key()
        if key == "q":
            raise click.exceptions.Exit(0)
        if key == _BACK:
            return
        try:
            _act(key, report, path)
        except BackpostError as error:
            print_error(str(error))


def _read_key() -> str:
    """Show the keys and wait for one. Unlike click.getchar, this keeps a key pressed early."""
    from prompt_toolkit import Application
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.layout import FormattedTextControl, Layout, Window

    bindings = KeyBindings()

    def bind(key: str, meaning: str) -> None:
        @bindings.add(key, eager=key != "escape")
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(result=meaning)

    for letter in (*_VIEWS, *"wmbsvq"):
        bind(letter, letter)
        bind(letter.upper(), letter)
    for key, meaning in (
        ("enter", _BACK),
        ("c-j", _BACK),
        ("escape", _BACK),
        ("backspace", _BACK),
        ("c-c", "q"),
        ("c-d", "q"),
    ):
        bind(key, meaning)
    layout = Layout(Window(FormattedTextControl(_KEYS, show_cursor=False), dont_extend_height=True))
    prompt: Application[str] = Application(layout, key_bindings=bindings, erase_when_done=True)
    try:
        return prompt.run()
    except EOFError:
        return "q"


def _act(key: str, report: "Report", path: Path) -> None:
    from backpost.cli.commands.analyze import show_report
    from backpost.cli.commands.bots import show_bots

    if key == "b":
        show_bots(report)
    elif key == "w":
        _open_viewer(report, path)
    elif key == "m":
        _show_my_match(report)
    elif key in "sv":
        (sign_one if key == "s" else verify_one)(path)
        click.echo()
    else:
        show_report(report, _VIEWS[key])


def _open_viewer(report: "Report", path: Path) -> None:
    from backpost.cli.options.me import my_match_finder
    from backpost.replay import load
    from backpost.web.pages.match_page import report_page

    with my_match_finder(None) as find_mine:
        content = report_page(report, load(path).match, mine=find_mine(report))
    page = (data_folder() / _WATCHED_PAGE).absolute()
    write_atomically(page, content, durable=False)
    if webbrowser.open(f"{page.as_uri()}#watch"):
        show("The viewer is opening in your browser.")
    else:
        show(f"No browser could be started. Open {page} in one.")


def _show_my_match(report: "Report") -> None:
    from backpost.cli.options.me import my_match_finder
    from backpost.cli.views.my_match import my_match

    with my_match_finder(None) as find_mine:
        mine = find_mine(report)
    if mine is None and report.players:
        who = _choose("Which player are you?", [(p.name, p.id) for p in report.players])
        with my_match_finder(who) as find_mine:
            mine = find_mine(report)
    show(*(my_match(mine) if mine else ["This file lists no players."]))
