"""Pools the accounts in many reports, and puts those most in need of review first."""

from dataclasses import dataclass

from backpost.fairplay.bots.assessment import PlayerBot
from backpost.fairplay.bots.pooling import PooledBot, pool_evidence
from backpost.fairplay.bots.signals import BotSettings
from backpost.report.results import PlayerReport, Report

_ORDER = ("review", "no_evidence", "too_short")


@dataclass(frozen=True)
class Flag:
    """A replay in which an account was flagged, for the whole match or for a stretch of it."""

    file: str
    reason: str
    whole_match: bool


@dataclass(frozen=True)
class AccountBot:
    """An account's pooled evidence, and the matches in which it was flagged."""

    id: str
    name: str
    platform: str | None
    is_ai: bool
    split_screen: bool
    bot: PooledBot
    flags: tuple[Flag, ...]


@dataclass(frozen=True)
class _Appearance:
    """One player in one recording. Of their figures, only the bot evidence is kept."""

    file: str
    started_at: str
    name: str
    platform: str | None
    is_ai: bool
    split_screen: bool
    bot: PlayerBot

    @property
    def preference(self) -> tuple[bool, float]:
        return self.bot.assessment == "review", self.bot.played_s or 0


class Ranking:
    """Collects reports and ranks their accounts.

    If a match was recorded several times, a flagged recording counts, or else the longest.
    """

    def __init__(self) -> None:
        self._accounts: dict[str, dict[str, _Appearance]] = {}

    def add(self, report: Report) -> None:
        match = report.match.guid or report.sha256
        for player in report.players:
            seen = self._accounts.setdefault(player.id, {})
            appearance = _appearance(report, player)
            if match not in seen or appearance.preference > seen[match].preference:
                seen[match] = appearance

    def ranked(self, settings: BotSettings) -> list[AccountBot]:
        accounts = [
            _pool(id_, list(seen.values()), settings) for id_, seen in self._accounts.items()
        ]
        return sorted(accounts, key=_sort_key)


def _appearance(report: Report, player: PlayerReport) -> _Appearance:
    return _Appearance(
        report.file,
        report.match.started_at or "",
        player.name,
        player.platform,
        player.is_ai,
        player.split_screen,
        player.bot,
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
            Flag(appearance.file, appearance.bot.reason, not appearance.bot.stretches)
            for appearance in seen
            if appearance.bot.assessment == "review"
        ),
    )


def _sort_key(account: AccountBot) -> tuple[int, bool, int, float, str]:
    bot = account.bot
    suspicion = bot.suspicion.value if bot.suspicion else 0
    return _ORDER.index(bot.assessment), account.is_ai, -bot.flagged, -suspicion, account.id
