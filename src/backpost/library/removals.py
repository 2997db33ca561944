"""The record of removed matches, which keeps later imports from bringing them back."""

from backpost.library.store import Library


def removed_count(library: Library) -> int:
    """Return how many removed matches later imports would leave out."""
    with library.database.reading() as db:
        return int(db.execute("SELECT count(DISTINCT id) FROM removed").fetchone()[0])


def forget_removals(library: Library) -> None:
    """Let every match that was removed be imported again."""
    with library.database.writing() as db:
        db.execute("DELETE FROM removed")
