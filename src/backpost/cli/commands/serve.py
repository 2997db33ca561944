"""`serve`: the web app and its API."""

import logging
import socket
import threading
import webbrowser
from pathlib import Path

import click

from backpost.cli.options.library import library_option
from backpost.cli.views.terminal import print_warning, printable
from backpost.errors import BackpostError
from backpost.library import Library
from backpost.web.server.access import DEFAULT_UPLOAD_MB, Access, is_loopback
from backpost.workers.faults import hide_traceback

_USUAL_PORT = 8765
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
    help=f"0 for any.  [default: the first free one from {_USUAL_PORT}]",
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
@library_option
def serve(
    host: str,
    port: int | None,
    token: str | None,
    max_upload_mb: int,
    no_browser: bool,
    library_path: Path | None,
) -> None:
    """Browse your library in a web app, with a JSON API."""
    try:
        access = Access(host, token, max_upload_mb)
    except BackpostError as error:
        raise click.UsageError(printable(error)) from None

    # `backpost --help` imports every command, and should not wait for the web framework.
    import uvicorn

    from backpost.web.server.app import create_app

    with Library(library_path) as library, _listen(host, port) as listener:
        config = uvicorn.Config(
            create_app(library, access),
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_S,
        )
        name = _LOCAL_ADDRESS_FOR.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        click.echo(f"backpost is at {url}  (Ctrl-C stops it)")
        if not is_loopback(host):
            print_warning(
                "The token travels unencrypted. Beyond a home network, put HTTPS in front."
            )
        if not no_browser:
            # With some browsers the call returns only when the window is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        logging.getLogger("uvicorn.error").addFilter(hide_traceback)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    """Open the socket before the server starts, so that the printed address works at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(_USUAL_PORT, _USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
    raise BackpostError(
        f"Cannot listen on {host}, port {candidate} ({cause}). Choose another --port or --host."
    )
