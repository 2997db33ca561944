"""The names that players use for modes, maps and playlists."""

import re

from backpost.match.actors import Actors
from backpost.match.attributes import Attribute

_MODES = {
    "soccar": "Soccar",
    "basketball": "Hoops",
    "items": "Rumble",
    "breakout": "Dropshot",
    "hockey": "Snow Day",
    "godball": "Heatseeker",
    "football": "Gridiron",
    "knockout": "Knockout",
    "magnusfutball": "Nike FC Showdown",
    "heatseekerterritory": "Split Shot Heatseeker",
    "snowdayterritory": "Split Shot Snow Day",
    "territory": "Split Shot",
    "spikedrop": "Spike Drop",
    "spikerush": "Spike Rush",
    "beachball": "Beach Ball",
    "boomerball": "Boomer Ball",
    "dropshotrumble": "Dropshot Rumble",
    "gforce": "G-Force Frenzy",
    "speeddemon": "Speed Demon",
    "supercube": "Super Cube",
    "fte": "Training",
    "trainingeditor": "Training",
    "possession": "Possession",
    "season": "Season",
    "tutorial": "Training",
    "gameeditor": "Training",
}
_MODES_BY_BALL = {"Ball_Puck": "Snow Day", "Ball_God": "Heatseeker", "Ball_Breakout": "Dropshot"}
_MODES_BY_MAP = {"hoops": "Hoops", "shattershot": "Dropshot", "ko_": "Knockout"}
# The class of a limited-time mode has "LTM_" before its name.
_GAME_CLASS = re.compile(r"Game(?:Info|Event)_(?:LTM_)?([A-Za-z0-9]+)", re.IGNORECASE)
_ARCHETYPE = re.compile(rb"\0((?:Archetypes\.|Game[Ii]nfo_)[\w.:]+)")

# The numbers are those of the BakkesMod SDK's list, and the names those of the game's menus.
_PLAYLISTS = {
    1: "Casual Duel",
    2: "Casual Doubles",
    3: "Casual Standard",
    4: "Casual Chaos",
    6: "Private",
    7: "Season",
    8: "Offline",
    9: "Training",
    10: "Ranked Duel",
    11: "Ranked Doubles",
    12: "Ranked Solo Standard",
    13: "Ranked Standard",
    15: "Casual Snow Day",
    16: "Rocket Labs",
    17: "Casual Hoops",
    18: "Casual Rumble",
    19: "Workshop",
    20: "Training Editor",
    21: "Custom Training",
    22: "Custom Tournament",
    23: "Casual Dropshot",
    24: "LAN",
    26: "FACEIT",
    27: "Ranked Hoops",
    28: "Ranked Rumble",
    29: "Ranked Dropshot",
    30: "Ranked Snow Day",
    31: "Ghost Hunt",
    32: "Beach Ball",
    33: "Spike Rush",
    34: "Tournament",
    35: "Rocket Labs",
    37: "Dropshot Rumble",
    38: "Heatseeker",
    41: "Boomer Ball",
    43: "Heatseeker Doubles",
    44: "Winter Breakaway",
    46: "Gridiron",
    47: "Super Cube",
    48: "Tactical Rumble",
    49: "Spring Loaded",
    50: "Speed Demon",
    52: "Gotham City Rumble",
    54: "Knockout",
    61: "Ranked Quads",
    62: "Nike FC Showdown",
    63: "Ranked Heatseeker",
    64: "Haunted Heatseeker",
    65: "Haunted Heatseeker",
    66: "Heatseeker Ricochet",
    67: "Spooky Cube",
    68: "G-Force Frenzy",
    70: "Dropshot Rumble Doubles",
    72: "Split Shot",
    73: "Online Free Play",
    74: "Split Shot Doubles",
    75: "Split Shot Heatseeker",
    76: "Split Shot Heatseeker Doubles",
    77: "Non-Standard Soccar",
    78: "Non-Standard Soccar Doubles",
    79: "Split Shot Snow Day",
    80: "Run It Back",
    81: "Spike Drop",
    82: "Pizza Party",
    83: "Push the Puck",
    84: "Possession Rumble",
    86: "FIFA Soccar Strike",
    87: "Demolition Duel",
    88: "Jump Jam",
}

# Arena -> map code without its "_p" -> variant. The names follow ballchasing.com's.
_ARENAS = {
    "AquaDome": {"underwater": "", "underwater_grs": "Salty Shallows"},
    "Barricade": {"labs_pillarheat": ""},
    "Basin": {"labs_basin": ""},
    "Beckwith Park": {
        "park": "",
        "park_bman": "Gotham Night",
        "park_night": "Midnight",
        "park_rainy": "Stormy",
        "park_snowy": "Snowy",
    },
    "Boostfield Mall": {"mall_day": ""},
    "Calavera": {"ko_calavera": ""},
    "Carbon": {"ko_carbon": ""},
    "Champions Field": {"cs": "", "cs_day": "Day", "bb": "NFL", "swoosh": "Nike FC"},
    "Colossus": {"labs_pillarwings": ""},
    "Core 707": {"shattershot": ""},
    "Corridor": {"labs_corridor": ""},
    "Cosmic": {"labs_cosmic": "", "labs_cosmic_v4": ""},
    "Deadeye Canyon": {"outlaw": "", "outlaw_oasis": "Oasis"},
    "DFH Stadium": {
        "stadium": "",
        "stadium_10a": "10th Anniversary",
        "stadium_day": "Day",
        "stadium_foggy": "Stormy",
        "stadium_race_day": "Circuit",
        "stadium_winter": "Snowy",
    },
    "Double Goal": {"labs_doublegoal": "", "labs_doublegoal_v2": ""},
    "Drift Woods": {"woods": "", "woods_night": "Night"},
    "Dunk House": {"hoopsstadium": ""},
    "Estadio Vida": {"ff_dusk": "Dusk"},
    "Farmstead": {
        "farm": "",
        "farm_grs": "Pitched",
        "farm_hw": "Spooky",
        "farm_night": "Night",
        "farm_upsidedown": "The Upside Down",
    },
    "Forbidden Temple": {"chn_stadium": "", "chn_stadium_day": "Day", "fni_stadium": "Fire & Ice"},
    "Force Field": {"labs_holyfield_space": ""},
    "Futura Garden": {"uf_day": ""},
    "Galleon": {"labs_galleon": "", "labs_galleon_mast": "Retro"},
    "Hourglass": {"labs_pillarglass": ""},
    "Loophole": {"labs_holyfield": ""},
    "Mannfield": {
        "eurostadium": "",
        "eurostadium_dusk": "Dusk",
        "eurostadium_night": "Night",
        "eurostadium_rainy": "Stormy",
        "eurostadium_snownight": "Snowy",
        "labs_4v4_arena15_eurostadium_night": "Quads",
    },
    "Midnight Metro": {"labs_4v4_arena15_blackout": "Quads"},
    "Neo Tokyo": {
        "neotokyo": "",
        "neotokyo_arcade": "Arcade",
        "neotokyo_hax": "Hacked",
        "neotokyo_standard": "Standard",
        "neotokyo_toon": "Comic",
    },
    "Neon Fields": {"music": ""},
    "Octagon": {"labs_octagon": "", "labs_octagon_02": "", "labs_octagon_vent": "Vent"},
    "Parc de Paris": {"paname_dusk": ""},
    "Pillars": {"labs_circlepillars": ""},
    "Quadron": {"ko_quadron": ""},
    "Rivals Arena": {"cs_hw": ""},
    "Roadblock": {"labs_octagon_b2b_02": ""},
    "Salty Shores": {"beach": "", "beach_night": "Night", "beach_night_grs": "Salty Fest"},
    "Sovereign Heights": {"street": "Dusk"},
    "Starbase ARC": {"arc": "", "arc_darc": "Aftermath", "arc_standard": "Standard"},
    "Sunset Dunes": {"labs_4v4_arena15_retro": "Quads"},
    "The Block": {"hoopsstreet": "Dusk"},
    "Throwback Stadium": {"throwbackstadium": "", "throwbackhockey": "Snowy"},
    "Underpass": {"labs_underpass": "", "labs_underpass_v0": ""},
    "Urban Central": {
        "trainstation": "",
        "trainstation_dawn": "Dawn",
        "trainstation_night": "Night",
        "trainstation_spooky": "Spooky",
        "haunted_trainstation": "Haunted",
    },
    "Utopia Coliseum": {
        "utopiastadium": "",
        "utopiastadium_dusk": "Dusk",
        "utopiastadium_lux": "Gilded",
        "utopiastadium_snow": "Snowy",
    },
    "Utopia Retro": {"labs_utopia": ""},
    "Wasteland": {
        "wasteland": "",
        "wasteland_grs": "Pitched",
        "wasteland_night": "Night",
        "wasteland_night_s": "Standard, Night",
        "wasteland_s": "Standard",
    },
}
_MAPS = {
    f"{code}_p": f"{arena} ({variant})" if variant else arena
    for arena, variants in _ARENAS.items()
    for code, variant in variants.items()
} | {"beachvolley": "Salty Shores (Volley)"}


def map_name(code: str | None) -> str | None:
    """Return a map's name as players know it, or its code if the map is unknown."""
    return _MAPS.get(code.lower(), code) if code else None


def is_known_mode(mode: str) -> bool:
    return mode in _MODES.values()


def mode_of_arena(name: str) -> str | None:
    """Return the only mode that is played in an arena, from a name such as "Dunk House"."""
    wanted = name.partition("(")[0].strip().casefold()
    codes = (min(codes) for arena, codes in _ARENAS.items() if arena.casefold() == wanted)
    return _mode_of_map(next(codes, name))


def playlist_name(playlist_id: int | None) -> str | None:
    return None if playlist_id is None else _PLAYLISTS.get(playlist_id, f"Playlist {playlist_id}")


def read_mode(actors: Actors, ball_kinds: frozenset[str], map_code: str | None) -> str | None:
    class_index = actors.last(Attribute.GAME_CLASS)
    game_class = "" if class_index is None else actors.object_name(class_index)
    return _mode(game_class, list(actors.kinds.values()), ball_kinds, map_code)


def guess_mode(tail: bytes, map_code: str | None) -> str | None:
    """Guess the mode without decoding, from the archetypes named in the tables at a file's end."""
    kinds = [name.decode() for name in _ARCHETYPE.findall(tail)]
    return _mode("", kinds, frozenset(kinds), map_code)


def _mode(
    game_class: str, kinds: list[str], ball_kinds: frozenset[str], map_code: str | None
) -> str | None:
    """The header says Soccar for everything, and early modes were Soccar with another ball."""
    sources = [game_class, *sorted(kinds, key=lambda name: "GameInfo" not in name)]
    found = next(filter(None, map(_GAME_CLASS.search, sources)), None)
    mode = _MODES.get(found[1].lower(), found[1]) if found else None
    if mode not in (None, "Soccar", "Rumble"):
        return mode
    power_ups = [name for name in kinds if "SpecialPickup" in name]
    if any(name.endswith("_Rugby") for name in power_ups):
        return "Spike Rush"
    if power_ups or mode == "Rumble":
        return "Rumble"
    by_ball = (m for ball, m in _MODES_BY_BALL.items() if any(ball in k for k in ball_kinds))
    return next(by_ball, None) or _mode_of_map(map_code) or mode


def _mode_of_map(code: str | None) -> str | None:
    """Return the mode for an arena that only one mode uses."""
    lowered = (code or "").lower()
    return next(
        (mode for prefix, mode in _MODES_BY_MAP.items() if lowered.startswith(prefix)), None
    )
