"""The errors that backpost raises. Each message names the file, the cause and the next step."""


class BackpostError(Exception):
    """Base of every error that bad input or a bad environment can cause."""


class ReplayError(BackpostError):
    """A file cannot be read as a replay."""


class StreamError(BackpostError):
    """A replay's header reads, but its frames do not."""


class SettingsError(BackpostError):
    """A setting is unknown, or its value is unusable."""
