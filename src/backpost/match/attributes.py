"""The stream attributes that we read. One with several names was renamed between builds."""

from enum import Enum


def _names(owner: str, *properties: str) -> tuple[str, ...]:
    return tuple(f"{owner}:{name}" for name in properties)


_GAME = "TAGame.GameEvent_TA"
_SOCCAR = "TAGame.GameEvent_Soccar_TA"
_ENGINE_PLAYER = "Engine.PlayerReplicationInfo"
_PLAYER = "TAGame.PRI_TA"
_CAMERA = "TAGame.CameraSettingsActor_TA"
_VEHICLE = "TAGame.Vehicle_TA"
_CAR = "TAGame.Car_TA"
_BOOST = "TAGame.CarComponent_Boost_TA"


class Attribute(Enum):
    GAME_CLASS = _names("Engine.GameReplicationInfo", "GameClass")
    GUID = _names("ProjectX.GRI_X", "MatchGUID", "MatchGuid")
    PLAYLIST = _names("ProjectX.GRI_X", "ReplicatedGamePlaylist")
    START_EPOCH = _names(_GAME, "MatchStartEpoch")
    STATE_NAME = _names(_GAME, "ReplicatedStateName")
    STATE_INDEX = _names(_GAME, "ReplicatedStateIndex")
    FORFEIT = _names("TAGame.GameEvent_Team_TA", "bForfeit")
    CLOCK = _names(_SOCCAR, "SecondsRemaining")
    OVERTIME = _names(_SOCCAR, "bOverTime")
    UNLIMITED_TIME = _names(_SOCCAR, "bUnlimitedTime")
    GAME_TIME = _names(_SOCCAR, "GameTime")
    MAX_SCORE = _names(_SOCCAR, "MaxScore")
    MATCH_WINNER = _names(_SOCCAR, "MatchWinner")
    BALL_HAS_BEEN_HIT = _names(_SOCCAR, "bBallHasBeenHit")
    STAT_EVENT = _names(_SOCCAR, "ReplicatedStatEvent")

    TEAM_SCORE = _names("Engine.TeamInfo", "Score")
    TEAM_NAME = _names("TAGame.Team_TA", "CustomTeamName")

    PLAYER_NAME = _names(_ENGINE_PLAYER, "PlayerName")
    PLAYER_TEAM = _names(_ENGINE_PLAYER, "Team")
    UNIQUE_ID = _names(_ENGINE_PLAYER, "UniqueId")
    IS_AI = _names(_ENGINE_PLAYER, "bBot")
    PING = _names(_ENGINE_PLAYER, "Ping")
    SPLIT_SCREEN = _names(_PLAYER, "bIsInSplitScreen")
    SCORE = _names(_PLAYER, "MatchScore")
    GOALS = _names(_PLAYER, "MatchGoals")
    ASSISTS = _names(_PLAYER, "MatchAssists")
    SAVES = _names(_PLAYER, "MatchSaves")
    SHOTS = _names(_PLAYER, "MatchShots")
    DEMOLITION_COUNT = _names(_PLAYER, "MatchDemolishes")
    LOADOUT = _names(_PLAYER, "ClientLoadouts", "ClientLoadout")
    PLAYER_BALL_CAM = _names(_PLAYER, "bUsingSecondaryCamera")  # before cameras were actors

    CAMERA_PLAYER = _names(_CAMERA, "PRI")
    CAMERA_SETTINGS = _names(_CAMERA, "ProfileSettings") + _names(_PLAYER, "CameraSettings")
    BALL_CAM = _names(_CAMERA, "bUsingSecondaryCamera")

    RIGID_BODY = _names("TAGame.RBActor_TA", "ReplicatedRBState")
    WELDED_TO = _names("TAGame.RBActor_TA", "WeldedInfo")
    HIDDEN = _names("Engine.Actor", "bHidden")
    HIT_TEAM = _names("TAGame.Ball_TA", "HitTeamNum")
    BALL_SCALE = _names("TAGame.Ball_TA", "ReplicatedBallScale")
    BALL_GRAVITY_SCALE = _names("TAGame.Ball_TA", "ReplicatedBallGravityScale")
    BALL_SPEED_SCALE = _names("TAGame.Ball_TA", "ReplicatedBallMaxLinearSpeedScale")
    BALL_BOUNCE_SCALE = _names("TAGame.Ball_TA", "ReplicatedWorldBounceScale")
    BALL_CAR_BOUNCE = _names("TAGame.Ball_TA", "ReplicatedAddedCarBounceScale")

    CAR_PLAYER = _names("Engine.Pawn", "PlayerReplicationInfo")
    THROTTLE = _names(_VEHICLE, "ReplicatedThrottle")
    STEER = _names(_VEHICLE, "ReplicatedSteer")
    HANDBRAKE = _names(_VEHICLE, "bReplicatedHandbrake")
    CAR_SCALE = _names(_CAR, "ReplicatedCarScale")
    CAR_SPEED_SCALE = _names(_CAR, "ReplicatedCarMaxLinearSpeedScale")
    UNLIMITED_JUMPS = _names(_CAR, "bUnlimitedJumps")
    UNLIMITED_DODGE_TIME = _names(_CAR, "bUnlimitedTimeForDodge")
    DODGE_REFRESHES = _names(_CAR, "DodgesRefreshedCounter")  # from March 2026
    DEMOLITION = _names(
        _CAR,
        "ReplicatedDemolish",
        "ReplicatedDemolish_CustomFX",
        "ReplicatedDemolishGoalExplosion",
        "ReplicatedDemolishExtended",
    )

    COMPONENT_CAR = _names("TAGame.CarComponent_TA", "Vehicle")
    COMPONENT_ACTIVE = _names("TAGame.CarComponent_TA", "ReplicatedActive")
    DODGE_TORQUE = _names("TAGame.CarComponent_Dodge_TA", "DodgeTorque")
    BOOST = _names(_BOOST, "ReplicatedBoost")
    BOOST_AMOUNT = _names(_BOOST, "ReplicatedBoostAmount")  # until March 2024
    UNLIMITED_BOOST = _names(_BOOST, "UnlimitedBoostRefCount", "bUnlimitedBoost")
    NO_BOOST = _names(_BOOST, "bNoBoost")
    BOOST_RECHARGE = _names(_BOOST, "RechargeRate")
    BOOST_STRENGTH = _names(_BOOST, "BoostModifier")

    PICKUP = _names("TAGame.VehiclePickup_TA", "NewReplicatedPickupData", "ReplicatedPickupData")


# By the name of the Scoreboard's field, in its order.
COUNTERS = {
    "score": Attribute.SCORE,
    "goals": Attribute.GOALS,
    "assists": Attribute.ASSISTS,
    "saves": Attribute.SAVES,
    "shots": Attribute.SHOTS,
}
WANTED = tuple(name for attribute in Attribute for name in attribute.value)
