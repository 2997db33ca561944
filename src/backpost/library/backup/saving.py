"""Writing a backup: one zip that holds a library and every file that it depends on."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from backpost.disk import PathLike, temporary_folder
from backpost.errors import BackpostError
from backpost.library.backup import archive
from backpost.library.backup.archive import (
    Manifest,
    OnProgress,
    SavedChain,
    numbered_name,
    writing_zip,
)
from backpost.library.backup.league_files import LeagueFiles
from backpost.library.db.database import now
from backpost.library.errors import NotFoundError
from backpost.library.league.remembered import files_by_league
from backpost.library.league.stored import stored_tags
from backpost.library.receipts import KnownChain, known_chains
from backpost.library.store import Library
from backpost.ratings.saved import settings_path
from backpost.signing import NoKeyError, load_trust_list
from backpost.signing.chain_entry import MAX_CHAIN_BYTES
from backpost.signing.documents import read_file
from backpost.signing.keys import has_key, key_path, public_key_path
from backpost.signing.lock import exclusive
from backpost.signing.trust import own_public_key


@dataclass(frozen=True)
class BackupSummary:
    """What a backup holds. Each warning names something that should be in it, but is not."""

    matches: int
    replays: int
    chains: int
    league_files: int
    warnings: tuple[str, ...]
    leagues_without_rules: tuple[str, ...]  # their league files, if any, were never remembered
    senders_sidecars: int  # the library holds what each showed, but not the sidecar itself


def write_backup(
    library: Library,
    output: PathLike,
    *,
    private_key: bool = False,
    progress: OnProgress | None = None,
) -> BackupSummary:
    """Write the library as it is at one moment, with its replays, chains, leagues and trust list.

    Other programs may use the library meanwhile. An earlier backup at `output` is replaced once
    the new one is whole. The user's signing key goes in only with `private_key`.
    """
    path = Path(output).expanduser()
    if private_key and not has_key():
        raise NoKeyError("You have no signing key to back up. Leave out --with-key.")
    warnings: list[str] = []
    with (
        writing_zip(path, archive.MANIFEST, private=private_key) as zipped,
        temporary_folder(path.parent) as folder,
    ):
        # Nothing is signed while this lock is held, so the chains and the library agree.
        with exclusive():
            library.database.copy_to(folder / archive.LIBRARY)
            chains = _add_chains(zipped, library, warnings)
        zipped.write(folder / archive.LIBRARY, archive.LIBRARY)
        with Library(folder / archive.LIBRARY) as snapshot:
            matches, leagues = snapshot.count(), LeagueFiles()
            league_files = {
                league: leagues.add(file) for league, file in files_by_league(snapshot).items()
            }
            replays = _add_replays(zipped, library, snapshot, warnings, progress)
            ruled = {*league_files, *stored_tags(snapshot)}
            without_rules = tuple(tag for tag in snapshot.facets().leagues if tag not in ruled)
            senders_sidecars = _count_senders_sidecars(snapshot)
        for name, content in leagues.contents.items():
            zipped.writestr(f"{archive.LEAGUES}/{name}", content)
        _add_keys(zipped, private_key)
        if settings_path().exists():
            zipped.write(settings_path(), archive.RATING_SETTINGS)
        manifest = Manifest(
            format=archive.FORMAT,
            version=archive.VERSION,
            made_at=now(),
            chains=chains,
            league_files=league_files,
        )
        zipped.writestr(archive.MANIFEST, manifest.model_dump_json(indent=2))
    return BackupSummary(
        matches=matches,
        replays=replays,
        chains=len({chain.file for chain in chains if chain.file}),
        league_files=len(leagues.contents),
        warnings=(*warnings, *leagues.warnings),
        leagues_without_rules=without_rules,
        senders_sidecars=senders_sidecars,
    )


def _add_chains(zipped: zipfile.ZipFile, library: Library, warnings: list[str]) -> list[SavedChain]:
    saved, chains = [], known_chains(library)
    chains[:0] = _unrecorded_chains(library.path, {chain.path for chain in chains})
    names: dict[Path, str | None] = {}  # several leagues may sign into one chain
    for chain in chains:
        if chain.path not in names:
            name = numbered_name(len(names) + 1, chain.path.name)
            try:
                zipped.writestr(f"{archive.CHAINS}/{name}", read_file(chain.path, MAX_CHAIN_BYTES))
                names[chain.path] = name
            except BackpostError as error:
                warnings.append(f"{error} This chain is not in the backup.")
                names[chain.path] = None
        saved.append(SavedChain(league=chain.league, file=names[chain.path], replays=chain.replays))
    return saved


def _unrecorded_chains(library: Path, recorded: set[Path]) -> Iterator[KnownChain]:
    """Yield chains beside the library that have a league's usual name, but were begun by hand."""
    for path in sorted(set(library.parent.glob("*.chain")) - recorded):
        if name := re.fullmatch(rf"{re.escape(library.stem)}(?:\.([\w-]+))?\.chain", path.name):
            yield KnownChain(0, name[1] and name[1].replace("_", " "), path, 0)


def _add_replays(
    zipped: zipfile.ZipFile,
    library: Library,
    snapshot: Library,
    warnings: list[str],
    progress: OnProgress | None,
) -> int:
    """Add every stored file, loose ones too, and those of removed matches that a chain lists."""
    with snapshot.database.reading() as db:
        files = db.execute(
            "SELECT sha256, name, path FROM copies UNION ALL "
            "SELECT sha256, 'The chained replay ' || sha256, NULL FROM receipts "
            "WHERE sha256 NOT IN (SELECT sha256 FROM copies)"
        ).fetchall()
    added = 0
    for done, file in enumerate(files, start=1):
        name = f"{archive.REPLAYS}/{file['sha256']}.replay"
        try:
            # Replays are stored as they are, since packing them is slow and saves little.
            zipped.writestr(name, library.kept_replays.read(file), zipfile.ZIP_STORED)
            added += 1
        except NotFoundError as error:
            warnings.append(f"Not in the backup: {error}")
        if (sidecar := library.kept_replays.sidecar_of(file["sha256"])).exists():
            zipped.write(sidecar, f"{name}.sig")
        if progress:
            progress(done, len(files))
    return added


def _count_senders_sidecars(library: Library) -> int:
    """Count the sidecars that came with files, except those that this user signed on receipt."""
    own = own_public_key()
    with library.database.reading() as db:
        row = db.execute(
            "SELECT count(*) FROM signatures JOIN copies ON number = copy "
            "WHERE NOT coalesce(signer = ? AND sha256 IN receipts, 0)",
            (own and own.fingerprint,),
        ).fetchone()
    return int(row[0])


def _add_keys(zipped: zipfile.ZipFile, private_key: bool) -> None:
    # The user's own public key is on this list, so what it signed stays trusted elsewhere.
    for key in load_trust_list():
        zipped.writestr(f"{archive.TRUSTED}/{key.fingerprint}.pub", key.to_bytes())
    if private_key:
        for path in filter(Path.exists, (key_path(), public_key_path())):
            zipped.write(path, f"{archive.KEYS}/{path.name}")
