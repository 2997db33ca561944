"""What `bots` prints: one match, a ranking of accounts, or an evaluation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from backpost.cli.views.figure_tables import NAME_WIDTH, clock, marked_name, player_name
from backpost.cli.views.terminal import Blocks, bullets, number, shortened, styled, table
from backpost.fairplay.bots.classic import ERROR_RATE
from backpost.fairplay.bots.evidence import Assessment, BotScore, BotSignal, Suspicion
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.stretches import BotStretch
from backpost.report.results import PlayerReport, Report

# `analyze` would wait for these to be imported, and never use them.
if TYPE_CHECKING:
    from backpost.report.bot_ranking import AccountBot
    from backpost.training.bot_evaluation import Evaluation, Rate

_STYLES = {"review": "bold red", "no_evidence": "", "too_short": "dim"}
_SCALE = "Suspicion is 0 for the median person and 1 at the line. It is not a probability."
_SPREADS = (
    "The score averages how far the signals shown lie above the median person, in spreads, which "
    "are like standard deviations. Either the score or the rule can raise a flag."
)
_NOT_CLEARED = "No evidence does not mean human."
_NEXT_STEP = (
    "A flag is a reason to look, not proof. Watch those times from that player's camera (the "
    "page from `backpost report` links to each), check their other matches, and hear their side "
    "before you act."
)
_UNFLAGGED_SHOWN = 10
_PLAYERS_ACROSS = 6
_FIGURES_WIDTH = 48  # of 80 columns, beside the signals' names and lines
_METHODS = {
    "assessment": "Assessment",
    "held_out": "Assessment, refitted without each account",
    "classic": "Classic score",
}
_GROUPS = {"bot": "Bots", "human": "People", "unknown": "Unlabelled", "game_ai": "Game AI"}


def _verdict(assessment: Assessment) -> Text:
    return styled(assessment.replace("_", " "), _STYLES[assessment])


def _suspicion(suspicion: Suspicion | None) -> str | None:
    if suspicion is None:
        return None
    return f"{suspicion.value:.2f} ({suspicion.low:.2f}-{suspicion.high:.2f})"


def _match_suspicion(player: PlayerReport) -> str | None:
    if player.bot.stretches:
        return f"{max(stretch.suspicion.value for stretch in player.bot.stretches):.2f} in part"
    if player.bot.assessment == "no_evidence" and not player.bot.suspicion:
        return "not measured"
    return _suspicion(player.bot.suspicion)


def _drivers(report: Report) -> list[PlayerReport]:
    return [player for player in report.players if player.bot.played_s != 0] or [*report.players]


def compact_table(report: Report) -> Table:
    rows = [
        [
            player_name(report, player.id),
            _verdict(player.bot.assessment),
            player.bot.device,
            _match_suspicion(player),
            styled(number(player.bot.classic.score, 2), "dim"),
        ]
        for player in _drivers(report)
    ]
    columns = ["Player", "Assessment", "Steers like", "Suspicion", "Classic"]
    return table("Fair play", columns, rows, left=3)


def match_view(report: Report) -> Blocks:
    players = _drivers(report)
    flagged = [player for player in players if player.bot.assessment == "review"]
    measured = [player for player in players if player.bot.suspicion]
    rows = [
        [
            player_name(report, player.id),
            _verdict(player.bot.assessment),
            player.bot.device,
            number(player.bot.played_s and int(player.bot.played_s), 0, " s"),
            _match_suspicion(player),
        ]
        for player in players
    ]
    columns = ["Player", "Assessment", "Steers like", "Played", "Suspicion (95%)"]
    blocks: Blocks = [table("Fair play", columns, rows, left=3)]
    if measured:
        blocks.append(styled(f"{_SCALE} {_NOT_CLEARED}", "dim"))
    for player in flagged:
        blocks += _evidence(report, player)
    if flagged:
        blocks += [styled(_SPREADS, "dim"), _NEXT_STEP]
    others = [player for player in measured if player.bot.assessment != "review"]
    for first in range(0, len(others), _PLAYERS_ACROSS):
        blocks.append(_side_by_side(report, others[first : first + _PLAYERS_ACROSS]))
    if others:
        blocks.append(styled(f"* over the line. {_rule(others[0].bot.signals)}", "dim"))
    blocks.append(_not_measured([player for player in players if not player.bot.suspicion]))
    if any(player.bot.classic.score is not None for player in players):
        blocks += [_classic(report, players), styled(ERROR_RATE, "dim")]
    return blocks


def _rule(signals: Sequence[BotSignal]) -> str:
    required = sum(signal.required for signal in signals)
    return (
        f"A flag needs the score, or else all of the first {required} signals and support from "
        "the rest."
    )


def _not_measured(players: list[PlayerReport]) -> RenderableType | None:
    reasons = {player.bot.reason for player in players}
    if len(players) > 1 and len(reasons) == 1:
        return styled(f"Not measured: {reasons.pop()}")
    return bullets("Not measured", [f"{player.name}: {player.bot.reason}" for player in players])


def _account_note(player: "PlayerReport | AccountBot") -> str:
    facts = (player.id, "split-screen" if player.split_screen else None)
    return ", ".join(filter(None, facts))


def _evidence(report: Report, player: PlayerReport) -> Blocks:
    bot = player.bot
    heading = Text.assemble(
        player_name(report, player.id, 60),
        styled(f"  {_account_note(player)}", "dim"),
        "\n",
        styled(bot.reason),
    )
    blocks: Blocks = [heading]
    for part in bot.stretches or (bot,):
        if isinstance(part, BotStretch):
            times = f"{clock(part.start)} to {clock(part.end)}, {part.played_s:.0f} s of play"
            blocks.append(styled(f"{times}: suspicion {_suspicion(part.suspicion)}", "bold"))
        blocks.append(_score_table(part.score) if part.score else None)
        blocks.append(_signal_table(part.signals, bot.device))
    return blocks


def _label(signal: BotSignal) -> str:
    return f"{signal.label} {signal.unit}"


def _line(signal: BotSignal) -> str:
    return f"{'>=' if signal.bots_are == 'higher' else '<='}{signal.threshold:g}"


def _value(signal: BotSignal) -> Text:
    value = number(signal.value, 1)
    return styled(f"{value}*", "bold") if signal.met else styled(f"{value} ")


def _signal_table(signals: Sequence[BotSignal], device: Device | None) -> Table:
    rows = [
        [
            _label(signal),
            "required" if signal.required else "supporting",
            _value(signal),
            _line(signal),
            f"{signal.people_low:g}-{signal.people_high:g}",
        ]
        for signal in signals
    ]
    people = f"People on\n{device}" if device else "People"
    columns = ["The rule (* over the line)", "Part", "Value ", "Line", people]
    return table(None, columns, rows, left=2)


def _score_table(score: BotScore) -> Table:
    rows = [
        [
            f"{signal.label} {signal.unit}",
            number(signal.value, 1),
            f"{signal.people_low:g}-{signal.people_high:g}",
            number(signal.spreads, 1),
            ", ".join(map(clock, signal.moments)),
        ]
        for signal in score.strongest
    ]
    heading = f"Score {score.value:.2f}, line {score.line:.2f}"
    return table(None, [heading, "Value", "People", "Spreads\nabove", "Watch at"], rows)


def _side_by_side(report: Report, players: list[PlayerReport]) -> Table:
    width = min(NAME_WIDTH, _FIGURES_WIDTH // len(players) - 2)
    result = table("Signals of those not flagged", ["Signal", "Line"], [])
    for player in players:
        result.add_column(shortened(player.name, width), justify="right")
    for signals in zip(*(player.bot.signals for player in players), strict=True):
        result.add_row(styled(_label(signals[0])), _line(signals[0]), *map(_value, signals))
    if scores := [player.bot.score for player in players if player.bot.score]:
        values = (f"{score.value:.2f} " for score in scores)
        result.add_row("Score", f">={scores[0].line:.2f}", *values)
    return result


def _classic(report: Report, players: list[PlayerReport]) -> Table:
    rows = []
    for player in players:
        score = player.bot.classic
        factors = (
            score.input_factor,
            score.platform_factor,
            score.pre_hold_factor,
            score.consistency_factor,
        )
        if score.score is not None:
            rows.append(
                [
                    player_name(report, player.id, 18),
                    score.verdict,
                    number(score.score, 2),
                    f"{score.unique_steer}/{score.unique_throttle}",
                    *(number(factor, 2) for factor in factors),
                ]
            )
    columns = ["Player", "Verdict", "Score", "Steer/\nthrottle", "Input", "Platform", "Pre-\nhold"]
    return table("Classic score (rlr-tools)", [*columns, "Consis-\ntency"], rows, left=2)


def _account_name(account: "AccountBot", width: int = NAME_WIDTH) -> Text:
    return marked_name(account.name, account.is_ai, width)


def ranking_view(accounts: list["AccountBot"], replays: int, *, everyone: bool) -> Blocks:
    flagged = [account for account in accounts if account.bot.assessment == "review"]
    short = sum(account.bot.assessment == "too_short" for account in accounts)
    shown = accounts if everyone else accounts[: len(flagged) + _UNFLAGGED_SHOWN]
    rows = [
        [
            _account_name(account),
            _verdict(account.bot.assessment),
            f"{account.bot.flagged} of {account.bot.assessed}",
            number(account.bot.played_s / 60, 0, " min"),
            _suspicion(account.bot.suspicion),
        ]
        for account in shown
    ]
    columns = ["Player", "Assessment", "Matches\nflagged", "Played", "Pooled\nsuspicion (95%)"]
    hidden = len(accounts) - len(shown)
    blocks: Blocks = [
        styled(
            f"Replays: {replays}. Players: {len(flagged)} to review, "
            f"{len(accounts) - len(flagged) - short} with no evidence, {short} too short.",
            "bold",
        ),
        table(None, columns, rows, left=2),
        f"{hidden} more; --accounts lists them all." if hidden else None,
        styled(f"{_SCALE} {_NOT_CLEARED}", "dim"),
    ]
    for account in flagged:
        title = f"{_account_name(account, 60).plain} ({_account_note(account)})"
        lines = [f"{flag.file}: {flag.reason}" for flag in account.flags]
        blocks.append(bullets(title, lines or [account.bot.reason]))
    if flagged:
        blocks.append(f"`backpost bots FILE` shows the evidence. {_NEXT_STEP}")
    return blocks


def _rate_cells(rate: "Rate") -> list[str]:
    return [f"{rate.flagged}/{rate.total}", f"{rate.low_pct:.1f}-{rate.high_pct:.1f}%"]


def evaluation_view(evaluation: "Evaluation", unmatched: int) -> Blocks:
    blocks: Blocks = [
        f"Labelled players: {evaluation.measured} measured, {evaluation.unmeasured} with too "
        f"little usable play, {unmatched} labels not used."
    ]
    columns = ["Labelled", "Players\nflagged", "Rate", "95%", "Accounts\nflagged", "95%"]
    for method, title in _METHODS.items():
        rows = [
            [
                f"  {outcome.device}" if outcome.device else _GROUPS[outcome.label],
                _rate_cells(outcome.players)[0],
                number(100 * outcome.players.flagged / outcome.players.total, 1, "%"),
                _rate_cells(outcome.players)[1],
                *_rate_cells(outcome.accounts),
            ]
            for outcome in evaluation.outcomes
            if outcome.method == method
            and (not outcome.device or outcome.label in ("bot", "human"))
        ]
        blocks.append(table(title, columns, rows) if rows else None)
    for kind, title in (("human", "People flagged"), ("bot", "Bots missed")):
        mistakes = [mistake for mistake in evaluation.mistakes if mistake.label == kind]
        blocks.append(bullets(title, [f"{m.name} in {m.file}: {m.reason}" for m in mistakes]))
    if evaluation.outcomes:
        note = "An account's matches are alike, so trust the interval on accounts."
        blocks.append(styled(note, "dim"))
    return blocks
