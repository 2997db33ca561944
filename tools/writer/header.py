"""The header that the game would write for a scripted match."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tools.writer.accounts import hex_id
from tools.writer.lobby import Lobby
from tools.writer.player import Player
from tools.writer.stream import KEYFRAME_S, MAX_CHANNELS
from tools.writer.timeline import Timeline

UNDECIDED = -1


@dataclass
class Record:
    """What the header tells of the play, gathered as it happens."""

    guid: str
    team_size: int = 0
    score: list[int] = field(default_factory=lambda: [0, 0])
    goals: list[dict[str, Any]] = field(default_factory=list)
    highlights: list[dict[str, Any]] = field(default_factory=list)
    played_s: float = 0
    forfeited_by: int | None = None


def header_properties(
    lobby: Lobby, record: Record, winner: int, players: list[Player], timeline: Timeline
) -> dict[str, Any]:
    """Return the header in the game's order, leaving out zeros, empty lists and leavers."""
    stream = timeline.stream
    era = stream.era
    seated = [player for player in players if player.present and player.team is not None]
    recorder = next((player for player in seated if player.name == lobby.recorder), None)
    ended = datetime.fromtimestamp(lobby.start_epoch + int(timeline.ticks / lobby.fps), UTC)
    changelist = int(era.build_version.split(".")[2])

    def recent(value: object) -> object:
        return value if era.current else None

    properties = {
        "TeamSize": record.team_size,
        "UnfairTeamSize": recent(1),
        "bForfeit": recent(record.forfeited_by is not None),
        "PrimaryPlayerTeam": recorder and recorder.team,
        "Team0Score": record.score[0],
        "Team1Score": record.score[1],
        "TotalSecondsPlayed": recent(float(record.played_s)),
        "MatchStartEpoch": recent(lobby.start_epoch),
        "WinningTeam": recent(winner),
        "Goals": [dict(goal) for goal in record.goals],
        "HighLights": [dict(highlight) for highlight in record.highlights],
        "PlayerStats": [player.header_row() for player in seated],
        "ReplayName": lobby.name,
        "ReplayVersion": 8 if era.current else 6,
        "ReplayLastSaveVersion": recent(8),
        "GameVersion": era.game_version,
        "BuildID": changelist,
        "Changelist": changelist,
        "BuildVersion": era.build_version,
        "ReserveMegabytes": recent(4),
        "RecordFPS": float(max(lobby.fps, 30)),  # a ceiling, as in real files
        "KeyframeDelay": KEYFRAME_S,
        "MaxChannels": MAX_CHANNELS,
        "MaxReplaySizeMB": 10,
        "Id": hex_id(record.guid, lobby.recorder, lobby.start_epoch, len(stream.frames)),
        "MatchGUID": recent(record.guid),
        "MapName": lobby.map,
        "Date": f"{ended:%Y-%m-%d %H-%M-%S}",
        "NumFrames": len(stream.frames),
        "MatchType": lobby.match_type,
        "PlayerName": lobby.recorder,
    }
    return {name: value for name, value in properties.items() if value}
