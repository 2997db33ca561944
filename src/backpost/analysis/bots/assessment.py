"""Each player's fair-play result."""

from dataclasses import dataclass

from backpost.analysis.bots.classic import ClassicScore
from backpost.match.model import Match


@dataclass(frozen=True)
class BotSettings:
    pass


@dataclass(frozen=True)
class PlayerBot:
    classic: ClassicScore


def assess_players(
    match: Match, classic: list[ClassicScore], settings: BotSettings
) -> list[PlayerBot]:
    return [PlayerBot(score) for score in classic]
