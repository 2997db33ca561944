"""Running a script of SQL inside a transaction."""

import sqlite3


def run_script(db: sqlite3.Connection, script: str) -> None:
    """Run several statements. `executescript` commits first, so a crash could leave half a step."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            db.execute(pending)
            pending = ""
