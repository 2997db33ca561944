"""One writer at a time for this user's key and chains, across processes."""

from contextlib import AbstractContextManager

from backpost.disk import config_folder
from backpost.signing.errors import SigningError

_LONGEST_WAIT_S = 60


def exclusive() -> AbstractContextManager[object]:
    """Take the lock for a `with` block. The system releases it if the process dies."""
    from filelock import FileLock  # it loads asyncio, and verifying never needs it

    path = config_folder() / "keys" / "lock"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(path).acquire(timeout=_LONGEST_WAIT_S)
    except OSError as error:
        raise SigningError(
            f"{path}: cannot be locked ({error.strerror or 'it is in use'}). "
            "Check that the folder is writable, and let any other backpost finish."
        ) from None
