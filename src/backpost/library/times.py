"""Converting to and from the Unix times by which a library orders its matches."""

from datetime import UTC, datetime, timedelta


def unix_time(started_at: str | None) -> int:
    """Return a time for ordering. One with no zone is taken as UTC, and an unknown one is 0."""
    if not started_at:
        return 0
    moment = datetime.fromisoformat(started_at)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def utc_moment(seconds: int) -> datetime:
    """Return the moment that a Unix time stands for."""
    # On Windows, `fromtimestamp` refuses a time before 1970, which an edited header can give.
    return datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)
