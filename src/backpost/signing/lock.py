"""One writer at a time for this user's key and chains, across processes."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from backpost.disk import config_folder
from backpost.signing.errors import SigningError

_PATIENCE_S = 60


@contextmanager
def exclusive() -> Iterator[None]:
    # SQLite's lock works on every platform, and a crash cannot leave it behind.
    import sqlite3

    path = config_folder() / "keys" / "lock"
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            holder = stack.enter_context(closing(sqlite3.connect(path, timeout=_PATIENCE_S)))
            holder.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            raise SigningError(
                f"{path}: cannot be locked ({getattr(error, 'strerror', None) or error}). "
                "Check that the folder is writable, and let any other backpost finish."
            ) from None
        yield
