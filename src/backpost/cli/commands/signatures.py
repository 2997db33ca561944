"""`sign` and `verify`. The menu calls `sign_one` and `verify_one`."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from backpost import signing
from backpost.cli.commands.keys import can_ask, key_option, trust_list, unlock_key
from backpost.cli.options.common import json_option, paths_argument, replays_in
from backpost.cli.views.terminal import (
    each_result,
    print_error,
    print_json,
    print_paragraph,
    print_warning,
    printable,
    say,
)
from backpost.disk import REPLAY_SUFFIX
from backpost.errors import BackpostError
from backpost.jsonable import to_plain
from backpost.signing import Signed, SigningKey, TrustList, Verification
from backpost.signing.envelope import spoken_time
from backpost.signing.verification import verify_zipped
from backpost.sources.finding import expand_wildcards
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays
from backpost.workers.pool import run_batch

T = TypeVar("T")

CAVEAT = "A signature shows that nothing changed after signing, not that the match was honest."
_COLOURS = {"trusted": "green", "modified": "red", "invalid": "red", "broken": "red"}


def print_verdict(status: str, subject: str) -> None:
    colour = _COLOURS.get(status, "yellow")
    click.echo(f"{click.style(status, fg=colour, bold=True)}: {printable(subject)}")


def each_replay(
    function: Callable[[ReplayFile], T], files: Replays, label: str, *, as_json: bool = False
) -> Iterator[tuple[ReplayFile, T | None]]:
    return each_result(run_batch(function, files, 1), files.count, label, as_json=as_json)


def _print_signed(signed: Signed, key: SigningKey) -> None:
    signer = TrustList([key.public]).describe(signed.signer)
    say(f"{'already signed' if signed.already_signed else 'signed'}: {signed.file}")
    when = spoken_time(signed.signed_at)
    print_paragraph(f"By {signer} on {when}, in {Path(signed.sidecar).name}")


def _print_verification(result: Verification) -> None:
    print_verdict(result.status, result.file)
    print_paragraph(result.message)
    if result.sidecar and (result.status == "invalid" or result.sidecar != f"{result.file}.sig"):
        say(f"  Sidecar: {result.sidecar}")


def sign_one(path: Path) -> bool:
    """Sign a replay and print the outcome, asking before a key is made or a sidecar replaced."""
    try:
        key = unlock_key()
        try:
            signed = signing.sign(path, key=key)
        except signing.SidecarExistsError as error:
            if not can_ask():
                raise
            print_warning(str(error))
            if not click.confirm("Replace the sidecar now?", err=True):
                return False
            signed = signing.sign(path, key=key, replace=True)
    except BackpostError as error:
        print_error(str(error))
        return False
    except click.Abort:
        click.echo(err=True)
        return False
    for warning in signed.warnings:
        print_warning(warning)
    _print_signed(signed, key)
    return True


def verify_one(path: Path) -> bool:
    """Verify a replay and print the outcome. True only if it is trusted."""
    try:
        result = signing.verify(path)
    except BackpostError as error:
        print_error(str(error))
        return False
    _print_verification(result)
    if result:
        print_paragraph(CAVEAT)
    return bool(result)


@click.command()
@paths_argument
@click.option("--force", is_flag=True, help="Replace a signature that is already there.")
@json_option
@click.pass_context
def sign(ctx: click.Context, paths: tuple[str, ...], force: bool, as_json: bool) -> None:
    """Sign replays, so that any later change shows.

    Each signature goes in a sidecar, FILE.replay.sig. The replay itself is never changed.
    """
    # Zips stay unopened, and each is refused: a sidecar cannot go beside a replay that is in one.
    files = list(replays_named(paths).files)
    key = unlock_key()
    counts: Counter[str] = Counter()
    work = partial(_sign_file, key=key, replace=force)
    for _, signed in each_result(run_batch(work, files, 1), len(files), "Signing", as_json=as_json):
        if signed is None:
            counts["failed"] += 1
            continue
        counts["already signed" if signed.already_signed else "signed"] += 1
        for warning in signed.warnings:
            print_warning(warning)
        if as_json:
            print_json(to_plain(signed))
        else:
            _print_signed(signed, key)
    if not as_json:
        _print_counts(counts)
    ctx.exit(1 if counts["failed"] else 0)


@click.command()
@paths_argument
@click.option(
    "--sig",
    metavar="FILE",
    help="The .sig file, or a folder of them, if not beside the replay. rlr-tools' work too.",
)
@key_option
@json_option
@click.pass_context
def verify(
    ctx: click.Context,
    paths: tuple[str, ...],
    sig: str | None,
    key_files: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check who signed replays, and whether they have changed since.

    Exits 0 only if every replay is unchanged and signed by a key that you trust.
    """
    files = replays_named(paths)
    work = partial(_verify_file, sidecar=sig, trust=trust_list(key_files))
    counts: Counter[str] = Counter()
    for _, result in each_replay(work, files, "Verifying", as_json=as_json):
        counts["failed" if result is None else result.status] += 1
        if result is None:
            continue
        if as_json:
            print_json(result.to_dict())
        else:
            _print_verification(result)
    if not as_json:
        _print_counts(counts)
        if counts["trusted"]:
            print_paragraph(CAVEAT, indent="")
    ctx.exit(0 if counts["trusted"] == counts.total() else 1)


def _sign_file(file: ReplayFile, key: SigningKey, replace: bool) -> Signed:
    if file.problem:
        raise BackpostError(file.problem)
    return signing.sign(file.name, key=key, replace=replace)


def _verify_file(file: ReplayFile, sidecar: str | None, trust: TrustList) -> Verification:
    if file.path is None:
        return verify_zipped(file, sidecar, trust)
    return signing.verify(file.name, sidecar=sidecar, trust=trust)


def replays_named(paths: tuple[str, ...]) -> Replays:
    """Return the replays. A sidecar, as tab completion or `*` may name, stands for its replay."""
    return replays_in(_replay_of(path) for typed in paths for path in expand_wildcards(Path(typed)))


def _replay_of(path: Path) -> Path:
    if path.suffix.lower() != ".sig":
        return path
    replay = path.with_suffix("")
    return replay if replay.suffix.lower() == REPLAY_SUFFIX else path.with_suffix(REPLAY_SUFFIX)


def _print_counts(counts: Counter[str]) -> None:
    if counts.total() > 1:
        parts = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common())
        say("", f"{counts.total():,} replays: {parts}.")
