"""`serve`: the web app and its API."""

import asyncio
import logging
import socket
import sys
import threading
import webbrowser
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import urljoin

import click

from backpost.cli.options.library import library_option
from backpost.cli.views.terminal import print_warning, printable
from backpost.errors import BackpostError
from backpost.library import Library
from backpost.library.store import library_file
from backpost.library.submissions import links
from backpost.web import handover
from backpost.web.server.access import DEFAULT_UPLOAD_MB, USUAL_PORT, Access, is_loopback
from backpost.workers.faults import hide_traceback

_PORTS_TRIED = 20
# A browser cannot open "every address", so the printed link uses this machine's own.
_LOCAL_ADDRESS_FOR = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_GRACE_S = 3  # how long open requests may take to finish after Ctrl-C


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Any address that other machines can reach needs a token.  [default: 127.0.0.1]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help=f"0 for any.  [default: the first free one from {USUAL_PORT}]",
)
@click.option(
    "--token",
    envvar="BACKPOST_TOKEN",
    metavar="SECRET",
    help="Serve only those who know it. Better given as BACKPOST_TOKEN.",
)
@click.option(
    "--max-upload-mb",
    type=click.IntRange(min=1),
    default=DEFAULT_UPLOAD_MB,
    metavar="N",
    help=f"The most that one request may send.  [default: {DEFAULT_UPLOAD_MB}]",
)
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option(
    "--watch", is_flag=True, help="Import the game's replays, and each new one as it is saved."
)
@click.option(
    "--open",
    "to_open",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    metavar="PATH",
    help="Import this replay, folder or zip, and show it. May be repeated.",
)
@library_option
def serve(
    host: str,
    port: int | None,
    token: str | None,
    max_upload_mb: int,
    no_browser: bool,
    watch: bool,
    to_open: tuple[Path, ...],
    library_path: Path | None,
) -> None:
    """Browse your library in a web app, with a JSON API.

    With --watch, a second start opens the app that is already running.
    """
    try:
        access = Access(host, token, max_upload_mb)
    except BackpostError as error:
        raise click.UsageError(printable(error)) from None
    query = f"?open={handover.leave_paths(to_open)}" if to_open else ""
    path = library_file(library_path)
    with handover.sole_watcher(path) if watch else nullcontext() as running:
        if running:
            click.echo(f"backpost is already running at {urljoin(running, '/')}")
            if no_browser or not webbrowser.open(_with_query(running, query)):
                _ask_to_open(running, query, failed=not no_browser)
            return
        with Library(path) as library, _listen(host, port) as listener:
            link = _tell_address(library, access, listener, no_browser=no_browser)
            if watch:
                handover.announce(path, link)
            if no_browser:
                _ask_to_open(link, query)
            else:
                # With some browsers the call returns only when the window is closed.
                target = _with_query(link, query)
                threading.Thread(target=webbrowser.open, args=[target], daemon=True).start()
            _run(library, access, listener, watch=watch)


def _tell_address(
    library: Library, access: Access, listener: socket.socket, *, no_browser: bool
) -> str:
    """Print the server's address, and return the link that signs a browser in."""
    name = _LOCAL_ADDRESS_FOR.get(access.host, access.host)
    url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
    click.echo(f"backpost is at {url}  (Ctrl-C stops it)")
    if not is_loopback(access.host):
        print_warning("The token travels unencrypted. Beyond a home network, put HTTPS in front.")
    link = url if access.token else f"{url}start#{access.key}"
    if no_browser and not access.token and links.was_ever_shared(library):
        # What is not a terminal may be a log, where the key does not belong.
        how = f"Sign in at {link}" if sys.stdout.isatty() else "Set BACKPOST_TOKEN to sign in."
        click.echo(f"This library is shared, so an admin must sign in. {how}")
    return link


def _with_query(link: str, query: str) -> str:
    address, mark, key = link.partition("#")
    return address + query + mark + key


def _ask_to_open(link: str, query: str, *, failed: bool = False) -> None:
    address = urljoin(link, f"/{query}")
    if failed:
        raise BackpostError(f"No browser could be started. Open {address} in one.")
    if query:
        click.echo(f"To open the files, go to {address}")


def _run(library: Library, access: Access, listener: socket.socket, *, watch: bool) -> None:
    # A second start only hands over to the first, and should not wait for the web framework.
    import uvicorn

    from backpost.web.server.app import create_app

    config = uvicorn.Config(
        create_app(library, access, watch=watch),
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_S,
    )
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addFilter(hide_traceback)
    # Windows' default loop stops listening for good if a client hangs up before it is accepted.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(uvicorn.Server(config).serve([listener]))


def _listen(host: str, port: int | None) -> socket.socket:
    """Open the socket before the server starts, so that the printed address works at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Windows can reserve a hundred ports in a row, so the last resort is any port at all.
    usual = [*range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED), 0]
    for candidate in usual if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
    where = f"{host}, port {port}" if port else host
    raise BackpostError(f"Cannot listen on {where} ({cause}). Choose another --port or --host.")
