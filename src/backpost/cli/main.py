"""The `backpost` command: which subcommands exist, and how every one of them ends."""

import difflib
import errno
import gc
import importlib
import io
import logging
import os
import sys
from typing import Any

import click

from backpost.cli.stopping import stop_tidily_on_signals
from backpost.cli.views.terminal import print_error
from backpost.errors import BackpostError
from backpost.version import VERSION
from backpost.workers.faults import describe_fault, start_debug_log

# Under each heading of the help: a command's name, the module in commands/ that defines it, and
# its line in the help. A module is imported only when its command is used, since most are slow.
COMMANDS = {
    "Read a match": {
        "analyze": ("analyze", "Report on replays: result, takeaways, play and fair play."),
        "demo": ("analyze", "Report on a synthetic match that comes with backpost."),
        "summary": ("analyze", "Show the result, the scoreboard and the goals."),
        "stats": ("analyze", "Show movement, positioning, touches, demos and ping."),
        "goals": ("analyze", "Show how each goal came about, and where the defence was."),
        "boost": ("analyze", "Show boost held, collected, stolen and used."),
        "kickoff": ("analyze", "Show kickoff habits, and how each kickoff went."),
        "rotation": ("analyze", "Show chasing, spacing and double commits."),
        "mechanics": ("analyze", "Show flip resets, flicks and more, and who won the 50/50s."),
        "value": ("analyze", "Show expected goals, threat added, and where the match turned."),
        "report": ("report", "Write a match's report and replay viewer as one HTML file."),
        "menu": ("menu", "Browse replays; the same as `backpost` or `backpost FOLDER`."),
    },
    "Check fair play": {
        "bots": ("bots", "Find players whose inputs are like a bot's."),
        "audit": ("checks", "Look for signs that replays were edited."),
        "sign": ("signatures", "Sign replays, so that any later change shows."),
        "verify": ("signatures", "Check who signed replays, and whether they have changed since."),
        "keygen": ("keys", "Make your signing key."),
        "trust": ("keys", "Share your public key, and choose whose signatures you trust."),
        "chain": ("chain", "Keep and check a tournament's signed log of replays."),
    },
    "Run a league or follow a player": {
        "import": ("importing", "Add replays, folders and zips to your library."),
        "watch": ("importing", "Import replays as they are saved, until you press Ctrl-C."),
        "pull": ("pull", "Download a ballchasing.com group and import it."),
        "matches": ("matches", "List, tag and remove the matches in your library."),
        "league": ("league", "Keep a league's rules, rosters, fixtures and rulings."),
        "standings": ("standings", "A league's table and stat leaders, from your library."),
        "review": ("review", "What an admin should look at, with the reasons."),
        "player": ("player", "A player's history, trends, rating and bot evidence."),
        "coach": ("coach", "Say what to work on, from a player's recent matches."),
        "compare": ("compare", "Two players, or two matches, side by side."),
        "ratings": ("ratings", "Rank players, predict line-ups and test the ratings."),
        "backup": ("backup", "Save your library and all that it needs as one file."),
        "restore": ("backup", "Bring back a library from a backup."),
        "serve": ("serve", "Browse your library in a web app, with a JSON API."),
    },
    "Get at the data": {
        "export": ("export", "Write matches as a table, in CSV, JSON lines or Parquet."),
        "sweep": ("checks", "Check that the figures for many replays add up."),
        "train-value": (
            "value_training",
            "Fit and judge the value model (needs the training extra).",
        ),
        "raw": ("internals", "Write all that boxcars reads from a replay, as its own JSON."),
        "settings": ("internals", "List the thresholds for --set, and where state is kept."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}
_INTERRUPTED = 130

_log = logging.getLogger(__name__)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"backpost.cli.commands.{_MODULES[cmd_name]}")
        members = vars(module).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # A folder opens the menu and a replay its report, as when one is dropped on the program.
        if args[0] not in _MODULES:
            if args[0].lower().endswith(".replay"):
                args = ["analyze", *args]
            elif os.path.isdir(args[0]):  # noqa: PTH112
                args = ["menu", *args]
            elif not ctx.resilient_parsing:
                for close in difflib.get_close_matches(args[0], _MODULES, n=1):
                    ctx.fail(f"No such command {args[0]!r}. Did you mean {close!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, summary) for name, (_, summary) in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise  # Click ends each of these in its own way.
        except KeyboardInterrupt:
            _log.debug("Interrupted", exc_info=True)
            click.echo("\nStopped.", err=True)
            ctx.exit(_INTERRUPTED)
        except Exception as error:
            if _is_closed_pipe_on_windows(error):
                raise BrokenPipeError(errno.EPIPE, "closed pipe") from None
            _log.debug("The command failed", exc_info=True)
            print_error(_explain(error))
            ctx.exit(1)


def _is_closed_pipe_on_windows(error: Exception) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return invalid and sys.platform == "win32"


def _explain(error: Exception) -> str:
    if isinstance(error, BackpostError):
        return str(error)
    if isinstance(error, OSError):
        return (
            f"{error.filename or 'Reading or writing'}: {error.strerror or error}. "
            "Check the path, its permissions and the disk's free space."
        )
    return describe_fault(error, "this command")


def _start_debugging(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        ctx.call_on_close(start_debug_log())
        # The arguments are left out, since one of them may be a token.
        _log.debug("backpost %s, Python %s on %s", VERSION, sys.version, sys.platform)


def _print_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from backpost.decode.stream import describe_decoder

        try:
            click.echo(f"backpost {VERSION} ({describe_decoder()})")
        except BackpostError as error:
            print_error(str(error))
            ctx.exit(1)
        ctx.exit()


@click.group(
    "backpost",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and the active decoder.",
)
@click.option(
    "--debug",
    is_flag=True,
    envvar="BACKPOST_DEBUG",
    expose_value=False,
    callback=_start_debugging,
    help="Print tracebacks and a log to stderr. BACKPOST_DEBUG=1 does the same.",
)
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Rocket League replays into answers: what happened, whether it was fair, and how good each
    player is. With no command, opens a menu of your replays.
    """
    if not gc.isenabled():  # `main` paused it, and the command's modules are loaded by now
        gc.freeze()
        gc.enable()
    if ctx.invoked_subcommand is None:
        from backpost.cli.commands.menu import menu

        ctx.invoke(menu)


def main() -> None:
    if sys.platform == "win32":
        from backpost.cli.windows import run_on_windows

        run_on_windows(run)
    else:
        run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    """Run a command as the whole work of this process, and exit."""
    # Nothing here multiplies large matrices, and starting BLAS threads slows every run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy encoding cannot hold every player's name.
            stream.reconfigure(errors="replace")
    stop_tidily_on_signals()
    gc.disable()  # importing makes many objects and no garbage, so collecting would be wasted
    try:
        cli(arguments, prog_name="backpost")
    finally:
        gc.freeze()  # the interpreter's last collection would walk every module for nothing
