"""Measures how often each method flags labelled bots and labelled people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from backpost.arrays import Floats
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.signals import REQUIRED, SIGNALS, BotSettings, suspicion_of
from backpost.report.results import Report
from backpost.training.bot_labels import Kind, Label, LabelError, find_player

_KINDS: tuple[Kind, ...] = ("bot", "human", "unknown", "game_ai")
_DEVICES: tuple[Device, ...] = ("keyboard", "controller")
_REFIT_SHARE = 0.9  # of the lowest bot's value, as the default lines were first set
_TAIL = 0.025


@dataclass(frozen=True)
class Case:
    """One labelled player in one match."""

    file: str
    name: str
    account: str
    kind: Kind
    device: Device | None
    bot: PlayerBot

    @property
    def values(self) -> Floats:
        return np.array([signal.value for signal in self.bot.signals], np.float64)


@dataclass(frozen=True)
class Rate:
    flagged: int
    total: int
    low_pct: float  # an exact (Clopper-Pearson) 95% interval
    high_pct: float


@dataclass(frozen=True)
class Outcome:
    method: str  # assessment, held_out or classic
    label: Kind
    device: Device | None  # None for all together
    players: Rate
    accounts: Rate  # flagged in any match; the sounder interval, as an account repeats itself


@dataclass(frozen=True)
class Mistake:
    file: str
    name: str
    label: Kind
    reason: str


@dataclass(frozen=True)
class Evaluation:
    measured: int
    unmeasured: int  # too short, or otherwise without a suspicion; left out for every method
    outcomes: tuple[Outcome, ...]
    mistakes: tuple[Mistake, ...]  # the assessment's misses and false flags


def label_players(report: Report, labels: Iterable[Label]) -> tuple[list[Case], list[str]]:
    """Return a case for each player whom `labels` name, and the reason for each unused label."""
    chosen: dict[str, tuple[Label, Case]] = {}
    problems, disputed = [], set()
    for label in labels:
        try:
            player = find_player(label, report.players)
        except LabelError as error:
            if label.player not in report.match.spectators:
                problems.append(str(error))
            continue
        # A guest plays on the host's account, and an AI has none, so a match's AIs count as one.
        account = report.match.guid or report.sha256 if player.is_ai else player.id.split("#")[0]
        device = label.device or player.bot.device
        case = Case(report.file, player.name, account, label.kind, device, player.bot)
        earlier, _ = chosen.setdefault(player.id, (label, case))
        if earlier.kind != label.kind:
            disputed.add(player.id)
            problems.append(f"{label.place}: contradicts {earlier.place}. Remove one of them.")
    return [case for id_, (_, case) in chosen.items() if id_ not in disputed], problems


def evaluate(cases: Sequence[Case], settings: BotSettings) -> Evaluation:
    measured = [case for case in cases if case.bot.suspicion]
    methods: dict[str, Callable[[Case], bool]] = {"assessment": _flagged}
    bots = [case for case in measured if case.kind == "bot"]
    if len({case.account for case in bots}) > 1:
        methods["held_out"] = _HeldOut(bots, settings)
    methods["classic"] = lambda case: case.bot.classic.verdict in ("Likely Bot", "Bot")
    outcomes = []
    for method, flags in methods.items():
        verdicts = [(case, flags(case)) for case in measured]
        for kind in _KINDS:
            for device in (None, *_DEVICES):
                group = [
                    (case, flag)
                    for case, flag in verdicts
                    if case.kind == kind and device in (None, case.device)
                ]
                if group:
                    outcomes.append(Outcome(method, kind, device, *_rates(group)))
    mistakes = tuple(
        Mistake(case.file, case.name, case.kind, case.bot.reason)
        for case in measured
        if case.kind == ("human" if _flagged(case) else "bot")
    )
    return Evaluation(len(measured), len(cases) - len(measured), tuple(outcomes), mistakes)


def _flagged(case: Case) -> bool:
    return case.bot.assessment == "review"


class _HeldOut:
    """The whole-match verdict, with the rule's required lines fitted on other accounts' bots.

    The score stands as it is, because none of it is fitted to bots.
    """

    def __init__(self, bots: Sequence[Case], settings: BotSettings) -> None:
        self._accounts = np.array([case.account for case in bots])
        self._values = np.nan_to_num(np.stack([case.values[:REQUIRED] for case in bots]))
        self._settings = settings

    def __call__(self, case: Case) -> bool:
        if case.bot.score and case.bot.score.suspicion.value >= 1:
            return True
        lowest = self._values[self._accounts != case.account].min(axis=0).tolist()
        lines = {SIGNALS[index].name: _REFIT_SHARE * value for index, value in enumerate(lowest)}
        return bool(suspicion_of(case.values, self._settings._replace(**lines)) >= 1)


def _rates(verdicts: list[tuple[Case, bool]]) -> tuple[Rate, Rate]:
    accounts = {case.account for case, _ in verdicts}
    flagged = [case.account for case, flag in verdicts if flag]
    return rate(len(flagged), len(verdicts)), rate(len(set(flagged)), len(accounts))


def rate(flagged: int, total: int) -> Rate:
    from scipy.special import betaincinv  # SciPy is slow to import, and only this needs it.

    low = betaincinv(flagged, total - flagged + 1, _TAIL) if flagged else 0
    high = betaincinv(flagged + 1, total - flagged, 1 - _TAIL) if flagged < total else 1
    return Rate(flagged, total, round(100 * float(low), 1), round(100 * float(high), 1))
