"""Checking a chain, the replays that it lists and the last hash that was published."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal
from unicodedata import normalize

from backpost.disk import PathLike, base_name
from backpost.errors import ReplayError
from backpost.jsonable import to_plain
from backpost.signing.chain_entry import Entry, read_entries, read_lines
from backpost.signing.chain_order import ChainProblem, check_order
from backpost.signing.changes import find_changes
from backpost.signing.digest import file_hash
from backpost.signing.errors import SigningError
from backpost.signing.trust import TrustList, load_trust_list, typed_hash
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays

ChainStatus = Literal["trusted", "open", "unknown_signer", "broken"]


@dataclass(frozen=True)
class ChainVerification:
    """The result of `verify_chain`. docs/signing.md explains each `status`.

    It is true in an `if` only when the status is `trusted`: the chain has no problems, its key is
    trusted, and no entries can have been cut off its end.
    """

    file: str
    status: ChainStatus
    event: str
    closed: bool
    last_hash: str
    last_hash_matches: bool | None  # None if none was given
    signer: str
    signer_name: str | None
    opened_at: str | None
    last_signed_at: str
    replay_count: int
    replays_matched: int | None  # None if no replays were given
    problems: tuple[ChainProblem, ...]
    unlisted: tuple[str, ...]  # replays that the chain says nothing about

    def __bool__(self) -> bool:
        return self.status == "trusted"

    def to_dict(self) -> dict[str, Any]:
        """Return the result as `backpost chain verify --json` prints it."""
        return dict(to_plain(self))


def verify_chain(
    path: PathLike,
    replays: PathLike | Iterable[PathLike] | None = None,
    *,
    last_hash: str | None = None,
    trust: TrustList | None = None,
) -> ChainVerification:
    """Check a chain and the replays that it lists, and return a `ChainVerification`.

    Args:
        path: The chain's file.
        replays: Files, folders or zips that should hold every listed replay. Without them, only
            the chain itself is checked.
        last_hash: The hash that the organiser published, at which the chain must end.
        trust: Whose signatures count. The default is this user's trust list.

    Raises:
        SigningError: The file is not a chain, or `last_hash` is not a hash.

    >>> _ = new_chain("cup.chain", "Spring Cup")
    >>> verify_chain("cup.chain").status
    'open'
    >>> _ = close_chain("cup.chain")
    >>> verify_chain("cup.chain").status
    'trusted'
    """
    trust = load_trust_list() if trust is None else trust
    entries, problems = check_order(read_entries(path, read_lines(path)))
    last = entries[-1]
    matches = None
    if last_hash is not None:
        mismatch = _check_last_hash(entries, last_hash)
        matches = mismatch is None
        problems += [mismatch] if mismatch else []
    matcher = _ReplayMatcher(entries)
    if replays is not None:
        problems += matcher.check(Replays(replays))
    status: ChainStatus
    if problems:
        status = "broken"
    elif trust.get(last.signer) is None:
        status = "unknown_signer"
    else:
        # Cutting lines off the end leaves a sound open chain, so an open one is not trusted.
        status = "trusted" if last.kind == "close" or matches else "open"
    return ChainVerification(
        file=os.fspath(path),
        status=status,
        event=last.event,
        closed=any(entry.kind == "close" for entry in entries),
        last_hash=last.hash,
        last_hash_matches=matches,
        signer=last.signer,
        signer_name=trust.name_of(last.signer),
        opened_at=entries[0].signed_at if entries[0].kind == "open" else None,
        last_signed_at=last.signed_at,
        replay_count=len(matcher.listed),
        replays_matched=None if replays is None else len(matcher.found),
        problems=tuple(problems),
        unlisted=tuple(matcher.unlisted),
    )


def _check_last_hash(entries: list[Entry], typed: str) -> ChainProblem | None:
    published = typed_hash(typed)
    if not re.fullmatch("[0-9a-f]{64}", published):
        raise SigningError(f"{typed}: is not a chain's hash. Give all 64 hexadecimal digits.")
    if published == entries[-1].hash:
        return None
    for entry in entries:
        if entry.hash == published:
            message = f"The published hash ends at entry {entry.index}; the chain goes on past it."
            return ChainProblem("last_hash", message, entry.index)
    return ChainProblem(
        "last_hash",
        "The published hash is not in this chain: entries have been dropped from its end, "
        "or it has been written anew.",
    )


def _comparable_name(name: str) -> str:
    return normalize("NFC", base_name(name)).casefold()


class _ReplayMatcher:
    """Matches files to a chain's entries by content. Names are only used to explain a mismatch."""

    def __init__(self, entries: list[Entry]) -> None:
        self.listed = [entry for entry in entries if entry.replay]
        self.found: set[int] = set()
        self.unlisted: list[str] = []

    def check(self, files: Replays) -> Iterator[ChainProblem]:
        by_hash = {entry.replay.file_hash: entry for entry in self.listed if entry.replay}
        in_place = set()
        listed_names = {_comparable_name(entry.file or "") for entry in self.listed}
        others: list[tuple[ReplayFile, Entry | None]] = []
        for file in files:
            if file.holds_no_replays:
                continue
            try:
                entry = by_hash.get(file_hash(file.read()))
            except ReplayError as error:
                yield ChainProblem("unreadable", str(error), file=file.name)
                continue
            if entry:
                self.found.add(entry.index)
            if entry and _comparable_name(entry.file or "") == _comparable_name(file.name):
                in_place.add(entry.index)
            else:
                # A zipped file's bytes are kept only if they may have to explain a change.
                needed = entry is None and _comparable_name(file.name) in listed_names
                others.append((file if needed else ReplayFile(file.name), entry))
        # Entries whose own file is not there, which another file may be standing in for.
        without_file = defaultdict(list)
        for entry in self.listed:
            if entry.index not in in_place:
                without_file[_comparable_name(entry.file or "")].append(entry)
        explained = set()
        for file, holds in others:
            if candidates := without_file[_comparable_name(file.name)]:
                problem = _explain_mismatch(file, holds, candidates)
                explained.add(problem.index)
                yield problem
            elif holds is None:
                self.unlisted.append(file.name)
        for entry in self.listed:
            if entry.index not in self.found and entry.index not in explained:
                message = f"{entry.label} is not among the replays."
                yield ChainProblem("missing", message, entry.index, entry.file)


def _explain_mismatch(
    file: ReplayFile, holds: Entry | None, candidates: list[Entry]
) -> ChainProblem:
    if holds:
        index = candidates[0].index
        message = f"{file} has the name of entry {index}, but is the replay of entry {holds.index}."
        return ChainProblem("swapped", message, index, file.name)
    data = file.read()
    changes, entry = min(
        ((find_changes(data, entry.replay), entry) for entry in candidates if entry.replay),
        key=lambda pair: len(pair[0].sections),
    )
    message = f"{file} is not what entry {entry.index} recorded. {changes.describe()}"
    return ChainProblem("modified", message, entry.index, file.name, changes.sections)
