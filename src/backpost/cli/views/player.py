"""A player's page for an 80-column terminal."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from backpost.cli.views import library as views
from backpost.cli.views.terminal import console, number, say, say_indented, show, styled, table
from backpost.coaching.overview import PlayerOverview
from backpost.coaching.ranks import RankTable
from backpost.library.db.identities import LibraryPlayer
from backpost.library.db.real_matches import WHAT_IS_LEFT_OUT
from backpost.library.players.career import PlayedGame, PlayerPage
from backpost.library.players.rates import Difference
from backpost.text import counted

_BARS = "\u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_OPPONENT_WIDTH = 20
_ASSESSMENTS = {"review": "review", "no_evidence": "no evidence", "too_short": "too short to say"}


def print_overview(page: PlayerOverview) -> None:
    introduce(page.player)
    say(f"{counted(page.games, 'game')}: {page.wins:,} won, {page.losses:,} lost.")
    if others := page.games - page.wins - page.losses:
        say_indented(f"Not counted: {others:,} ({WHAT_IS_LEFT_OUT}).", indent=0, style="dim")
    for rated in page.ratings:
        doubt = f" \xb1 {rated.uncertainty:.0f}" if rated.uncertainty else ""
        place = (
            "provisional" if rated.provisional else f"number {rated.rank:,} of {rated.players:,}"
        )
        say(
            f"{rated.ladder}: rated {rated.rating:,.0f}{doubt}, {place}, "
            f"from {counted(rated.series, 'series', 'series')}."
        )
    if not page.ratings_current:
        say("Ratings are not up to date. Add --rate to work them out afresh.")
    say("")
    if page.games:
        blocks = [*_record_blocks(page), *_figure_blocks(page), *_rank_blocks(page.by_rank)]
        show(*blocks, _history_table(page) if page.history else None)
        verdict = f"Bot evidence: {_ASSESSMENTS[page.bot.assessment]}. {page.bot.reason}"
        say_indented(verdict, indent=0)


def me_mark(who: LibraryPlayer) -> str:
    return " (me)" if who.is_me else ""


def introduce(who: LibraryPlayer) -> None:
    console().print(styled(who.name, "bold") + styled(f"  {who.id}{me_mark(who)}", "dim"))
    for heading, values in (
        ("Also played as", who.names[1:]),
        ("Aliases", who.aliases),
        ("Other accounts", who.accounts[1:]),
    ):
        if values:
            say(f"{heading}: {', '.join(values)}")


def _record_blocks(page: PlayerPage) -> list[RenderableType]:
    if not page.records:
        return []
    rows = [
        [
            record.kind.name,
            f"{record.wins:,}-{record.losses:,}",
            number(record.win_pct, 0, "%"),
            f"{record.low_pct:.0f} to {record.high_pct:.0f}%",
        ]
        for record in page.records
    ]
    return [table(None, ["Playlist", "W-L", "Won", "Allowing for chance"], rows)]


def _figure_blocks(page: PlayerOverview) -> list[RenderableType]:
    figures = page.known_figures()
    if not (page.kind and figures):
        return []
    usual = [
        [
            baseline.label
            + (f" ({baseline.usual.games})" if baseline.usual.games < page.averaged_games else ""),
            styled(number(baseline.usual.value, form.digits), "bold"),
            number(baseline.opponents.value, form.digits),
            *_pair(form.by_result, form.digits),
        ]
        for baseline, form in figures
    ]
    wins = page.averaged_wins
    sizes = page.averaged_games, page.baselines.opponents, wins, page.averaged_games - wins
    names = "Usual", "Opponents", "In wins", "In losses"
    columns = [f"{name}\n({size:,})" for name, size in zip(names, sizes, strict=True)]
    title = f"{page.kind.name}: {counted(page.averaged_games, 'match', 'matches')}"
    blocks: list[RenderableType] = [table(title, ["", *columns, ""], usual)]
    if page.recent_games:
        lately = [
            [
                form.label,
                *_pair(form.lately, form.digits),
                ""
                if form.lately.chance is None
                else "\xb1" + number(form.lately.chance, form.digits),
                _sparkline(form.trend, baseline.usual.value or 0, form.trend_band),
            ]
            for baseline, form in figures
            if form.trend_band
        ]
        earlier = page.averaged_games - page.recent_games
        columns = [f"Last\n({page.recent_games})", f"Before\n({earlier:,})", "", "Chance", "Trend"]
        blocks += [table("Form", ["", *columns], lately)] if lately else []
    legend = "Brackets give sample sizes. * marks a gap that is wider than chance explains."
    if len(page.records) > 1:
        legend += " Choose other matches with --playlist, --team-size or --mode."
    return [*blocks, styled(legend, "dim")]


def _pair(found: Difference, digits: int) -> list[str | Text]:
    values = (number(rate.value, digits) for rate in (found.first, found.second))
    return [*values, styled("*" if found.beyond_chance else "", "bold")]


def _sparkline(values: Sequence[float | None], usual: float, band: float) -> str:
    """The bars span at least the band of chance, so that noise does not look like a trend."""
    reach = max(band, *(abs(value - usual) for value in values if value is not None))
    middle = (len(_BARS) - 1) / 2
    return "".join(
        " " if value is None else _BARS[round(middle * (1 + (value - usual) / reach))]
        for value in values
    )


def _rank_blocks(ranks: RankTable | None) -> list[RenderableType]:
    if not ranks:
        return []
    names = zip(("Theirs", *ranks.ranks), (ranks.matches, *ranks.players), strict=True)
    columns = ["\n".join([*name.split(), f"({size})"]) for name, size in names]
    rows = [
        [
            row.label,
            styled(number(row.value, row.digits), "bold"),
            *(number(spread.median, row.digits) for spread in row.by_rank),
        ]
        for row in ranks.figures
    ]
    title = f"The median player of each rank in {ranks.team_size}v{ranks.team_size}"
    return [table(title, ["", *columns], rows), styled(ranks.caution, "dim")]


def _history_table(page: PlayerPage) -> Table:
    def row(game: PlayedGame) -> list[object]:
        match = game.match
        result = f"{(game.result or '-')[0].upper()} {views.score_text(match, game.team)}"
        if match.alarmed or match.disputed:
            result += " !"
        against = views.side_name(
            match, "orange" if game.team == "blue" else "blue", _OPPONENT_WIDTH
        )
        figures = (number(game.figures[name]) for name in ("score", "goals", "assists", "saves"))
        return [match.id, views.day(match.started_at), result, against, *figures]

    columns = ["Match", "Date", "Result", "Against", "Score", "G", "A", "Sv"]
    return table("Latest games", columns, map(row, page.history), left=4)
