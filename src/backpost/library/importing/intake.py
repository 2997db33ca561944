"""A worker's share of an import: all that can be done with one file and no database."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from backpost.decode.container import read_body
from backpost.fairplay.audit import audit
from backpost.library.db.reports import pack
from backpost.library.db.rows import Rows, rows_of
from backpost.library.importing.game_facts import FIGURES, GameFacts, Goal, ScoreboardRow
from backpost.library.times import unix_time
from backpost.match.model import claims_of
from backpost.match_keys import short_id
from backpost.replay import container_of
from backpost.report.results import Report
from backpost.report.table_rows import who_drove
from backpost.sources.replay_file import ReplayFile
from backpost.text import storable
from backpost.version import ANALYSIS_VERSION

if TYPE_CHECKING:
    from backpost.match.model import Match
    from backpost.replay import Replay

_OPENING_BYTES = 1024  # they hold the first frame's time, which differs between recorders


@dataclass(frozen=True)
class SignatureCheck:
    """A sidecar's verdict as if no key were trusted, since the trust list can change later."""

    sidecar_sha256: str
    status: str
    signer: str | None
    message: str
    only_renamed: bool
    signed_hash: str | None  # of the file that the sidecar was made for, if that is another


@dataclass(frozen=True)
class AnalysedFile:
    """All that the library stores about one file."""

    sha256: str
    size: int
    analysis_version: int
    facts: GameFacts
    alarms: tuple[str, ...]
    rows: Rows
    packed: bytes = field(repr=False)
    signature: SignatureCheck | None


def analyse_file(file: ReplayFile) -> AnalysedFile:
    # These load NumPy and every analysis, which commands that only read a library do not need.
    from backpost.replay import load
    from backpost.report.analyze import analyze

    data = file.read()
    replay = load(data, cache=False, name=storable(file.name))
    report = analyze(replay)
    return AnalysedFile(
        sha256=replay.sha256,
        size=len(data),
        analysis_version=ANALYSIS_VERSION,
        facts=_game_facts(replay, report),
        alarms=report.alarms,
        rows=rows_of(report),
        packed=pack(report),
        signature=None if file.sidecar is None else _check_signature(data, file.sidecar, file.name),
    )


def _game_facts(replay: "Replay", report: Report) -> GameFacts:
    summary, container, claims = report.match, container_of(replay), claims_of(replay.match)
    stream, guid, timeline = claims.stream, summary.guid, replay.match.timeline
    blue, orange = summary.score.blue, summary.score.orange
    goals = [Goal(goal.team, goal.clock_s, goal.overtime) for goal in report.goals]
    lines = [
        ScoreboardRow(
            storable(player.id),
            storable(player.name),
            player.team,
            player.scoreboard.goals,
            [getattr(player.scoreboard, key) for key in FIGURES],
        )
        for player in who_drove(report.players)
    ]
    # Goal order alone would make one match of every 1-0 between the same players.
    timed = bool(goals) and all(goal.clock_s is not None for goal in goals)
    accounts = sorted(line.id for line in lines)
    likeness = short_id("", (summary.map_code or "").lower(), accounts, goals)
    sound = container.header_crc_ok and container.body_crc_ok
    opening, last_clock_s, began_late = None, None, False
    if stream:
        start = read_body(replay.data, container.body_start).stream_start
        opening = hashlib.sha256(replay.data[start : start + _OPENING_BYTES]).hexdigest()[:16]
        last_clock_s = timeline.clock_at(stream.last_frame)
        missed_goals = sum(goal.points for goal in replay.match.goals) < sum(stream.score.values())
        began_late = bool(timeline.live[0] or timeline.overtime[0] or missed_goals)
    return GameFacts(
        guid=storable(guid).upper() if guid else None,
        recording=storable(summary.recording_id or "") or None,
        body=replay.data[container.body_start : container.body_start + 8].hex(),
        likeness=likeness if timed else None,
        epoch=(stream and stream.start_epoch) or claims.header.start_epoch,
        at=unix_time(summary.started_at),
        recorded_by=summary.recorded_by,
        complete=report.complete,
        suspect=bool(report.alarms) or not sound,
        recorded_s=round(max((p.played_s or 0 for p in report.players), default=0)),
        frames=stream.frame_count if stream else claims.header.frame_count or 0,
        restarted=bool(summary.restarted),
        ended_early=summary.ended_early,
        score=None if blue is None or orange is None else [blue, orange],
        winner=summary.winner,
        goals=goals,
        lines=lines,
        header_claims=list(summary.header_claims or ()),
        play=_play(replay.match, accounts),
        opening=opening,
        file_hash=hashlib.sha3_256(replay.data).hexdigest(),
        began_late=began_late,
        last_clock_s=last_clock_s,
        notes=len(audit(replay).notes),
        stated_score=list(claims.header.score.values()) if report.alarms and sound else None,
    )


def _play(match: "Match", accounts: list[str]) -> str | None:
    """Return a hash of who played, and of where the ball and the cars were until the last goal."""
    if not match.timeline.clock_running.any():
        return None  # kickoffs that nobody plays are all alike
    # What follows the last goal is left out, so that cutting a few frames off makes no new game.
    end = max((goal.frame for goal in match.goals if goal.frame), default=len(match.timeline))
    digest = hashlib.sha256(repr(accounts).encode())
    digest.update(match.ball.position[:end].tobytes())
    digest.update(match.cars.position[match.cars.present.any(axis=1), :end].tobytes())
    return digest.hexdigest()[:32]


def _check_signature(data: bytes, sidecar: bytes, name: str) -> SignatureCheck:
    from backpost.signing import TrustList, verify_bytes
    from backpost.signing.changes import Changes
    from backpost.signing.documents import decode_text, parse_document
    from backpost.signing.sidecar import open_sidecar

    result = verify_bytes(data, sidecar, trust=TrustList(), name=name)
    message, signed_hash = result.message, None
    if result.status == "modified":
        changes = Changes(result.changed_sections, result.only_renamed)
        message = f"It has changed since it was signed. {changes.describe()}"
        if result.format == "backpost":
            signed_hash = open_sidecar(parse_document(decode_text(sidecar)))[1].file_hash
    return SignatureCheck(
        hashlib.sha256(sidecar).hexdigest(),
        result.status,
        result.signer,
        storable(message),
        result.only_renamed,
        signed_hash,
    )
