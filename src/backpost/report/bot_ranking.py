"""The accounts in many reports, pooled and put in the order in which to review them."""

from dataclasses import dataclass
from typing import Any

from backpost.fairplay.bots.pooling import PooledBot, pool_evidence
from backpost.fairplay.bots.signals import BotSettings
from backpost.jsonable import to_plain
from backpost.report.results import PlayerReport, Report

_ORDER = ("review", "no_evidence", "too_short")


@dataclass(frozen=True)
class Flag:
    file: str
    reason: str
    whole_match: bool


@dataclass(frozen=True)
class AccountBot:
    id: str
    name: str
    platform: str | None
    is_ai: bool
    split_screen: bool
    bot: PooledBot
    flags: tuple[Flag, ...]


@dataclass(frozen=True)
class _Appearance:
    file: str
    started_at: str
    name: str
    platform: str | None
    is_ai: bool
    split_screen: bool
    bot: dict[str, Any]

    @property
    def weight(self) -> tuple[bool, float]:
        return self.bot["assessment"] == "review", self.bot["played_s"] or 0


class Ranking:
    """Several recordings of one match count once: a flagged one, or else the longest."""

    def __init__(self) -> None:
        self._accounts: dict[str, dict[str, _Appearance]] = {}

    def add(self, report: Report) -> None:
        match = report.match.guid or report.sha256
        for player in report.players:
            seen = self._accounts.setdefault(player.id, {})
            appearance = _appearance(report, player)
            if match not in seen or appearance.weight > seen[match].weight:
                seen[match] = appearance

    def ranked(self, settings: BotSettings) -> list[AccountBot]:
        accounts = [
            _pool(id_, list(seen.values()), settings) for id_, seen in self._accounts.items()
        ]
        return sorted(accounts, key=_place)


def _appearance(report: Report, player: PlayerReport) -> _Appearance:
    return _Appearance(
        report.file,
        report.match.started_at or "",
        player.name,
        player.platform,
        player.is_ai,
        player.split_screen,
        to_plain(player.bot),
    )


def _pool(id_: str, seen: list[_Appearance], settings: BotSettings) -> AccountBot:
    latest = max(seen, key=lambda appearance: appearance.started_at)
    return AccountBot(
        id=id_,
        name=latest.name,
        platform=latest.platform,
        is_ai=latest.is_ai,
        split_screen=any(appearance.split_screen for appearance in seen),
        bot=pool_evidence((appearance.bot for appearance in seen), settings),
        flags=tuple(
            Flag(a.file, a.bot["reason"], not a.bot["stretches"])
            for a in seen
            if a.bot["assessment"] == "review"
        ),
    )


def _place(account: AccountBot) -> tuple[int, bool, int, float, str]:
    bot = account.bot
    suspicion = bot.suspicion.value if bot.suspicion else 0
    return _ORDER.index(bot.assessment), account.is_ai, -bot.flagged, -suspicion, account.id
