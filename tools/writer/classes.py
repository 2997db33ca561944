"""The game's classes, with the attributes that the writer can send for each."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from tools.writer import bits
from tools.writer.bits import Bits
from tools.writer.wire import reference

Encoder = Callable[[Any], Bits]


def _unchanged(value: Bits) -> Bits:
    return value


_ENCODERS: dict[str, Encoder] = {
    "flags": bits.flag,
    "bytes": bits.byte,
    "ints": bits.int32,
    "longs": bits.int64,
    "floats": bits.float32,
    "texts": bits.text,
    "actors": reference,
    "encoded": _unchanged,  # compound values, which wire.py builds
}


class GameClass(NamedTuple):
    parent: str | None
    attributes: dict[str, Encoder]


class Attribute(NamedTuple):
    full_name: str
    stream_id: int
    encode: Encoder


def _class(parent: str | None, **names: str) -> GameClass:
    return GameClass(
        parent, {name: _ENCODERS[kind] for kind, group in names.items() for name in group.split()}
    )


# Parents come first. Classes that add no attribute we send are passed over.
CLASSES = {
    "Core.Object": _class(None),
    "Engine.Actor": _class("Core.Object", flags="bHidden bCollideActors bBlockActors"),
    "Engine.Pawn": _class("Engine.Actor", actors="PlayerReplicationInfo"),
    "TAGame.RBActor_TA": _class("Engine.Pawn", encoded="ReplicatedRBState"),
    "TAGame.Ball_TA": _class(
        "TAGame.RBActor_TA",
        actors="GameEvent",
        bytes="HitTeamNum",
        floats="ReplicatedBallScale ReplicatedBallGravityScale ReplicatedBallMaxLinearSpeedScale "
        "ReplicatedWorldBounceScale ReplicatedAddedCarBounceScale",
    ),
    "TAGame.Vehicle_TA": _class(
        "TAGame.RBActor_TA",
        bytes="ReplicatedThrottle ReplicatedSteer",
        flags="bDriving bReplicatedHandbrake",
    ),
    "TAGame.Car_TA": _class(
        "TAGame.Vehicle_TA",
        encoded="TeamPaint ReplicatedDemolish ReplicatedDemolishExtended",
        floats="ReplicatedCarScale ReplicatedCarMaxLinearSpeedScale",
        flags="bUnlimitedJumps bUnlimitedTimeForDodge",
        ints="DodgesRefreshedCounter",
    ),
    "TAGame.CarComponent_TA": _class("Engine.Actor", actors="Vehicle", bytes="ReplicatedActive"),
    "TAGame.CarComponent_Boost_TA": _class(
        "TAGame.CarComponent_TA",
        encoded="ReplicatedBoost",
        bytes="ReplicatedBoostAmount",
        ints="UnlimitedBoostRefCount",
        floats="RechargeRate BoostModifier",
        flags="bNoBoost",
    ),
    "TAGame.CarComponent_Dodge_TA": _class("TAGame.CarComponent_TA", encoded="DodgeTorque"),
    "TAGame.VehiclePickup_TA": _class(
        "Engine.Actor", encoded="ReplicatedPickupData NewReplicatedPickupData"
    ),
    "TAGame.VehiclePickup_Boost_TA": _class("TAGame.VehiclePickup_TA"),
    "TAGame.CameraSettingsActor_TA": _class(
        "Engine.Actor",
        actors="PRI",
        flags="bUsingSecondaryCamera",
        bytes="CameraYaw CameraPitch",
        encoded="ProfileSettings",
    ),
    "Engine.PlayerReplicationInfo": _class(
        "Engine.Actor",
        texts="PlayerName",
        actors="Team",
        encoded="UniqueId",
        bytes="Ping",
        ints="PlayerID Score",
        flags="bBot bIsSpectator",
    ),
    "TAGame.PRI_TA": _class(
        "Engine.PlayerReplicationInfo",
        ints="MatchScore MatchGoals MatchAssists MatchSaves MatchShots MatchDemolishes",
        actors="PersistentCamera ReplicatedGameEvent",
        flags="bIsInSplitScreen",
        encoded="ClientLoadouts",
    ),
    "Engine.TeamInfo": _class("Engine.Actor", ints="Score"),
    "TAGame.Team_TA": _class("Engine.TeamInfo", actors="GameEvent", texts="CustomTeamName"),
    "Engine.GameReplicationInfo": _class("Engine.Actor", encoded="GameClass", texts="ServerName"),
    "ProjectX.GRI_X": _class(
        "Engine.GameReplicationInfo",
        texts="MatchGUID MatchGuid ReplicatedServerRegion",
        flags="bGameStarted",
        ints="ReplicatedGamePlaylist ReplicatedGameMutatorIndex",
    ),
    "TAGame.GameEvent_TA": _class(
        "Engine.Actor",
        ints="ReplicatedStateName ReplicatedRoundCountDownNumber ReplicatedGameStateTimeRemaining",
        bytes="ReplicatedStateIndex",
        longs="MatchStartEpoch",
    ),
    "TAGame.GameEvent_Team_TA": _class("TAGame.GameEvent_TA", ints="MaxTeamSize", flags="bForfeit"),
    "TAGame.GameEvent_Soccar_TA": _class(
        "TAGame.GameEvent_Team_TA",
        ints="SecondsRemaining RoundNum GameTime MaxScore SeriesLength",
        flags="bBallHasBeenHit bOverTime bMatchEnded bUnlimitedTime",
        bytes="ReplicatedScoredOnTeam",
        encoded="ReplicatedStatEvent",
        actors="GameWinner MatchWinner",
    ),
}


@cache
def attributes_of(class_name: str) -> dict[str, Attribute]:
    """Return a class's own and inherited attributes by short name, with their stream ids."""
    parent, own = CLASSES[class_name]
    found = dict(attributes_of(parent)) if parent else {}
    for name, encode in own.items():
        found[name] = Attribute(f"{class_name}:{name}", len(found), encode)
    return found
