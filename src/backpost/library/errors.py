"""What can go wrong in a library."""

from backpost.errors import BackpostError


class LibraryError(BackpostError):
    """The library cannot be opened, read or written, or was asked for something impossible."""


class NotFoundError(LibraryError):
    """No match, player, file or review item goes by what was typed."""


class AmbiguousError(LibraryError):
    """Several go by what was typed. The message lists them."""


class RefusedError(LibraryError):
    """What was asked for cannot be done, however often it is tried."""


class LeagueError(LibraryError):
    """A league file or roster is unusable."""


class StaleRevisionError(LeagueError):
    """Someone changed a league after the revision that a change to it was based on."""


class SubmissionError(LibraryError):
    """A captain's submission cannot be taken. The message is fit to relay to them."""


class TooOftenError(SubmissionError):
    """A team has sent as many submissions as it may for the moment."""
