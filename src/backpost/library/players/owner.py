"""Whose library this is."""

from backpost.library.db import identities
from backpost.library.db.database import setting
from backpost.library.db.identities import ME, LibraryPlayer
from backpost.library.store import Library

_LATEST_MATCHES = 50
_FEWEST_MATCHES = 3


def owner(library: Library) -> LibraryPlayer | None:
    """Return the player who is set as "me", or else the one whom the latest matches make plain.

    That is the only person who is in most of them or, of several such, the one who saved most.
    """
    with library.database.reading() as db:
        if setting(db, ME):
            return identities.describe(db, identities.resolve(db, ME))
        regulars = db.execute(
            """
            WITH latest AS (SELECT number, copy FROM matches ORDER BY at DESC, id DESC LIMIT ?)
            SELECT coalesce(player, account) AS id,
                2 * total(appearances.name = json_extract(story, '$.recorded_by')) > count(*)
            FROM latest CROSS JOIN appearances ON appearances.match = latest.number
            JOIN copies ON copies.number = copy LEFT JOIN merges USING (account)
            WHERE played AND NOT is_ai GROUP BY 1
            HAVING count(*) >= ? AND 2 * count(*) > (SELECT count(*) FROM latest)
            """,
            (_LATEST_MATCHES, _FEWEST_MATCHES),
        ).fetchall()
        plain = [who for who, saved_most in regulars if saved_most or len(regulars) == 1]
        return identities.describe(db, plain[0]) if len(plain) == 1 else None
