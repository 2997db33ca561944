"""Checks that a chain has every line that its signer wrote, in order, and no others."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from backpost.signing.chain_entry import Entry
from backpost.signing.documents import FormatError
from backpost.signing.keys import short


@dataclass(frozen=True)
class ChainProblem:
    """One fault that was found in a chain. docs/signing.md lists the kinds."""

    kind: str
    message: str
    index: int | None = None  # of the entry concerned
    file: str | None = None
    changed_sections: tuple[str, ...] = ()


def check_order(lines: Mapping[int, Entry | FormatError]) -> tuple[list[Entry], list[ChainProblem]]:
    """Return the chain's own entries in order of index, and every problem with the lines."""
    # The majority of lines decides which chain this is, so a foreign opening line is caught too.
    owners = Counter(_owner(entry) for entry in lines.values() if isinstance(entry, Entry))
    owner = owners.most_common(1)[0][0]
    own = {n: e for n, e in lines.items() if isinstance(e, Entry) and _owner(e) == owner}
    linked = {entry.previous for entry in own.values()}
    numbers: dict[int, int] = {}  # index -> line; of two alike, the one that a later entry names
    for number, entry in sorted(own.items(), key=lambda item: item[1].hash not in linked):
        numbers.setdefault(entry.index, number)
    by_index = {index: own[numbers[index]] for index in sorted(numbers)}

    problems = []
    displaced = set()
    expected = 0
    for number, line in lines.items():
        if number in own:
            entry = own[number]
            expected = entry.index + 1
            if numbers[entry.index] != number:
                problems.append(_duplicate_entry(entry, by_index[entry.index], number))
        elif expected in by_index:
            problems.append(_foreign_line(line, number, None, owner[0]))
        else:
            problems.append(_foreign_line(line, number, expected, owner[0]))
            displaced.add(expected)
            expected += 1
    entries = list(by_index.values())
    problems += _reordered([own[number] for number in sorted(numbers.values())])
    problems += _dropped(sorted({-1, *by_index, *displaced}))
    problems += _unlinked(entries)
    return entries, problems


def _owner(entry: Entry) -> tuple[str, str, str]:
    return entry.signer, entry.chain, entry.event


def _duplicate_entry(entry: Entry, first: Entry, number: int) -> ChainProblem:
    if entry.hash == first.hash:
        message = f"{entry.label} appears again on line {number}."
        return ChainProblem("repeated", message, entry.index, entry.file)
    message = f"{entry.label} on line {number} is a second, different entry {entry.index}."
    return ChainProblem("replaced", message, entry.index, entry.file)


def _foreign_line(
    line: Entry | FormatError, number: int, index: int | None, signer: str
) -> ChainProblem:
    place = f"Line {number}" + ("" if index is None else f", in place of entry {index},")
    if isinstance(line, FormatError):
        return ChainProblem("invalid", f"{place} is damaged or altered: {line}.", index)
    what = f"holds {line.file}" if line.file else f"is the {line.kind} entry"
    origin = (
        f'from another chain, "{line.event}"'
        if line.signer == signer
        else f"signed by another key, {short(line.signer)}"
    )
    return ChainProblem("foreign", f"{place} {what} {origin}.", index, line.file)


def _reordered(in_file: list[Entry]) -> Iterator[ChainProblem]:
    """Report the fewest entries that explain the order: those off the longest rising run."""
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for entry in in_file:
        length = bisect_left(tails, entry.index)
        before[entry.index] = tails[length - 1] if length else None
        tails[length : length + 1] = [entry.index]
    in_order = set()
    index: int | None = tails[-1]
    while index is not None:
        in_order.add(index)
        index = before[index]
    for position, entry in enumerate(in_file):
        if entry.index not in in_order:
            sides = [f"after entry {e.index}" for e in in_file[max(position - 1, 0) : position]]
            sides += [f"before entry {e.index}" for e in in_file[position + 1 : position + 2]]
            message = f"{entry.label} is out of order: it stands {' and '.join(sides)}."
            yield ChainProblem("reordered", message, entry.index, entry.file)


def _dropped(indices: list[int]) -> Iterator[ChainProblem]:
    for last, following in pairwise(indices):
        if following == last + 2:
            yield ChainProblem("dropped", f"Entry {last + 1} has been dropped.", last + 1)
        elif following > last + 2:
            message = f"Entries {last + 1} to {following - 1} have been dropped."
            yield ChainProblem("dropped", message, last + 1)


def _unlinked(entries: list[Entry]) -> Iterator[ChainProblem]:
    for earlier, later in pairwise(entries):
        if earlier.kind == "close":
            message = f"{later.label} comes after the closing entry."
            yield ChainProblem("after_close", message, later.index, later.file)
        elif later.index == earlier.index + 1 and later.previous != earlier.hash:
            message = (
                f"{earlier.label} has been replaced: "
                f"it is not the one that entry {later.index} was signed after."
            )
            yield ChainProblem("replaced", message, earlier.index, earlier.file)
