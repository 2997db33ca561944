"""`keygen` and `trust`, and getting hold of keys for the commands that sign and verify."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from backpost.cli.options.common import json_option
from backpost.cli.views.terminal import print_json, print_warning, printable, say
from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.signing.documents import FormatError
from backpost.signing.errors import NoKeyError, PassphraseError
from backpost.signing.keys import (
    PASSPHRASE_VARIABLE,
    PublicKey,
    SigningKey,
    generate_key,
    key_path,
    load_key,
    public_key_path,
    read_public_key,
    refuse_second_key,
)
from backpost.signing.sidecar import read_sidecar
from backpost.signing.trust import (
    TrustList,
    distrust_key,
    load_trust_list,
    own_public_key,
    trust_key,
    typed_hash,
)

_PASSPHRASE_TRIES = 3

key_option = click.option(
    "--key",
    "key_files",
    multiple=True,
    metavar="FILE",
    help="Trust only this public key, for this run. May be repeated.",
)


def can_ask() -> bool:
    """Return whether someone is at a terminal, to see a question and answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def unlock_key() -> SigningKey:
    """Return the user's key. At a terminal, offer to make one, or ask for its passphrase."""
    try:
        return load_key()
    except NoKeyError:
        question = "You have no signing key yet. Make one now?"
        if not (can_ask() and click.confirm(question, default=True, err=True)):
            raise
        name = click.prompt("Your name, as those who verify will see it", err=True)
        key = generate_key(name, passphrase=_ask_new_passphrase(optional=True))
        click.echo("\n".join(map(printable, _new_key_lines(key))) + "\n", err=True)
        return key
    except PassphraseError:
        if not can_ask():
            raise
    for _ in range(_PASSPHRASE_TRIES - 1):
        try:
            return load_key(passphrase=_ask_passphrase())
        except PassphraseError:
            click.echo("That passphrase is wrong.", err=True)
    return load_key(passphrase=_ask_passphrase())


def trust_list(key_files: Sequence[str] = ()) -> TrustList:
    return TrustList(map(read_public_key, key_files)) if key_files else load_trust_list()


def _ask_passphrase() -> str:
    return str(click.prompt("Passphrase of your signing key", hide_input=True, err=True))


def _ask_new_passphrase(*, optional: bool) -> str | None:
    if optional and not click.confirm("Lock it with a passphrase?", err=True):
        return None
    return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True))


def _key_lines(key: PublicKey) -> list[str]:
    return [f"Name:        {key.name}", f"Fingerprint: {key.fingerprint}"]


def _new_key_lines(key: SigningKey) -> list[str]:
    return [
        "Made your signing key.",
        *_key_lines(key.public),
        f"Private key: {key_path()}",
        "Back that file up, and never share it.",
        "Others verify with your public key: backpost trust export -o my-key.pub",
    ]


@click.command()
@click.option("--name", help="The name that others will see.  [default: your login name]")
@click.option(
    "--passphrase",
    "locked",
    is_flag=True,
    help="Lock the key with a passphrase, asked for or taken from BACKPOST_PASSPHRASE.",
)
def keygen(name: str | None, locked: bool) -> None:
    """Make your signing key. An existing one is never overwritten."""
    refuse_second_key()
    passphrase = os.environ.get(PASSPHRASE_VARIABLE)
    if passphrase:
        click.echo(f"Locking the key with the passphrase in {PASSPHRASE_VARIABLE}.", err=True)
    elif locked and can_ask():
        passphrase = _ask_new_passphrase(optional=False)
    elif locked:
        raise BackpostError(
            f"There is no terminal to ask for a passphrase at. Set {PASSPHRASE_VARIABLE} to it."
        )
    say(*_new_key_lines(generate_key(name, passphrase=passphrase)))


@click.group()
def trust() -> None:
    """Share your public key, and choose whose signatures you trust."""


def _own_key() -> PublicKey:
    return own_public_key() or unlock_key().public


@trust.command()
def show() -> None:
    """Show your key's name and fingerprint."""
    say(*_key_lines(_own_key()), f"Public key:  {public_key_path()}")


@trust.command()
@click.option("--output", "-o", metavar="FILE", help="Write it here.  [default: print it]")
def export(output: str | None) -> None:
    """Write out your public key, for others to `trust add`."""
    key = _own_key()
    if output is None:
        click.echo(key.to_bytes().decode("ascii"), nl=False)
        return
    if os.path.lexists(output):
        try:
            read_public_key(output)
        except BackpostError:
            raise BackpostError(
                f"{output}: exists and is not a public key, so it was left. Choose another name."
            ) from None
    write_atomically(Path(output), key.to_bytes())
    say(f"Wrote your public key to {output}.", *_key_lines(key))


@trust.command()
@click.argument("file")
@click.option("--name", help="What to call the signer.  [default: the name in the file]")
@click.option(
    "--fingerprint",
    metavar="HASH",
    help="Refuse any key but this one. With it, FILE may also be one of the signer's sidecars.",
)
def add(file: str, name: str | None, fingerprint: str | None) -> None:
    """Trust the signer whose public key is in FILE."""
    key = trust_key(_key_in(file, fingerprint), name)
    say("Signatures by this key are now trusted.", *_key_lines(key))
    if any(other.name == key.name and other != key for other in load_trust_list()):
        print_warning(f'Another key is also called "{key.name}". Add it again with --name.')


def _key_in(file: str, fingerprint: str | None) -> PublicKey:
    try:
        key = read_sidecar(file)[0].key
    except FormatError:
        key = read_public_key(file)
    else:
        if fingerprint is None:
            raise BackpostError(
                f"{file}: is a sidecar, and a forger's would carry a key too. Get the signer's "
                "fingerprint from them and add --fingerprint, or use their public key file."
            )
    if fingerprint is not None and typed_hash(fingerprint) != key.fingerprint:
        raise BackpostError(
            f"{file}: holds a key with another fingerprint, so it was not trusted. "
            "Check that you gave all 64 digits, then ask the signer."
        )
    return key


@trust.command("list")
@json_option
def list_keys(as_json: bool) -> None:
    """List the keys that you trust."""
    keys = sorted(load_trust_list(), key=lambda key: key.name.casefold())
    own = own_public_key()
    for key in keys:
        if as_json:
            print_json({"name": key.name, "fingerprint": key.fingerprint, "own": key == own})
        else:
            say(key.name + (" (you)" if key == own else ""), f"  {key.fingerprint}")
    if not keys:
        click.echo("You trust no keys yet. Add one with `backpost trust add FILE`.", err=True)


@trust.command()
@click.argument("key", metavar="NAME_OR_FINGERPRINT")
def remove(key: str) -> None:
    """Stop trusting a key. The first 8 digits of its fingerprint are enough."""
    say("Signatures by this key are no longer trusted.", *_key_lines(distrust_key(key)))
