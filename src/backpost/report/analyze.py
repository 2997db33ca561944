"""`analyze`: every analysis, run on one replay."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from backpost.analysis import possession
from backpost.analysis.attempts import describe_attempts, find_attempts, goals_of_shots
from backpost.analysis.awards import explain_scores
from backpost.analysis.boost import analyse_boost, list_pads, list_pickups
from backpost.analysis.collisions import count_collisions, find_bumps, list_demolitions
from backpost.analysis.conventions import ConventionName, convention_named
from backpost.analysis.double_commits import find_double_commits
from backpost.analysis.goals import analyse_goals
from backpost.analysis.kickoff import analyse_kickoffs
from backpost.analysis.kickoff_outcomes import analyse_kickoff_outcomes
from backpost.analysis.lapses import find_lapses
from backpost.analysis.mechanics import detect
from backpost.analysis.mechanics.fifty_fifty import find_fifty_fifties
from backpost.analysis.mechanics.play import Play
from backpost.analysis.movement import analyse_movement
from backpost.analysis.ping import analyse_ping
from backpost.analysis.positioning import analyse_positioning, heat_maps
from backpost.analysis.rotation import TeamRotation, analyse_rotation, approaching_ball
from backpost.analysis.summary import MatchSummary, summarise
from backpost.analysis.touches import Contacts, find_contacts
from backpost.analysis.value.credit import credit_players, team_xg
from backpost.analysis.value.valuation import value_match, value_shots
from backpost.analysis.view import View, rounded
from backpost.fairplay.audit import audit
from backpost.fairplay.bots.assessment import assess_players
from backpost.fairplay.bots.classic import classic_scores
from backpost.match.teams import TEAMS, Team
from backpost.replay import Replay, Source, load, match_id_of
from backpost.report.file_warnings import file_warnings
from backpost.report.gaps import Gaps, find_gaps
from backpost.report.results import SCHEMA, PlayerReport, Report, TeamReport
from backpost.report.settings import Settings
from backpost.report.takeaways import find_takeaways


def analyze(
    replay: Replay | Source,
    *,
    convention: ConventionName = "live",
    settings: Mapping[str, float] | None = None,
) -> Report:
    """Analyse one replay, and return the report of everything that it can tell.

    A figure that the replay cannot give is None, and the report's `unavailable` says why. If only
    the header can be read, the report has the result and the scoreboard, and is not `complete`.

    Args:
        replay: A `Replay` from `load`, or the path or the bytes of a replay file.
        convention: Which frames count. "live" leaves out countdowns and celebrations.
            "ballchasing" and "classic" count as ballchasing.com and rlr-tools do.
        settings: Thresholds to change, by name, as in `{"rotation.chase_uu": 1800}`.
            `backpost settings` lists them.

    Raises:
        ReplayError: The file cannot be read as a replay.
        SettingsError: A setting or the convention is unknown, or a value is out of range.

    Example:
        >>> report = backpost.analyze("match.replay")
        >>> report.match.mode, len(report.players)
        ('Soccar', 4)
    """
    thresholds = Settings().changed(settings or {})
    rules = convention_named(convention)
    if "movement.ground_uu" in (settings or {}):
        rules = rules._replace(ground_line="given")
    replay = replay if isinstance(replay, Replay) else load(replay)
    match = replay.match
    view = View(match, rules)
    summary = summarise(match, thresholds.summary)
    draft = _Draft(view)
    if replay.stream_problem:
        draft.gaps.add("only the header could be read", "all")
        draft.report_fields["goals"] = analyse_goals(view, None, ())
    else:
        draft.gaps = find_gaps(match, summary, thresholds.boost)
        _analyse_cars(draft, thresholds)
        contacts = find_contacts(match, thresholds.touch)
        _analyse_ball(draft, contacts, thresholds)
        if draft.gaps.allows("value"):
            _analyse_value(draft, contacts, summary)
        touches = draft.report_fields.get("touches", ())
        draft.report_fields["goals"] = analyse_goals(view, contacts if touches else None, touches)
        _analyse_mechanics(draft, contacts)
        _analyse_lapses(draft)
    classic = classic_scores(match, thresholds.classic, thresholds.kickoff)
    draft.player_fields["bot"] = assess_players(match, classic, thresholds.bot)
    report = Report(
        schema=SCHEMA,
        file=replay.file,
        sha256=replay.sha256,
        complete=replay.stream_problem is None,
        convention=convention,
        warnings=(*file_warnings(replay, summary), *match.warnings, *draft.gaps.warnings),
        alarms=audit(replay).alarms,
        unavailable=draft.gaps.unavailable,
        takeaways=(),
        match=summary,
        teams={
            team: TeamReport(
                match.info.team_names.get(team),
                draft.rotation[team],
                draft.possession[team],
                draft.xg.get(team),
            )
            for team in TEAMS
        },
        players=tuple(
            PlayerReport(**vars(player), **{k: v[index] for k, v in draft.player_fields.items()})
            for index, player in enumerate(match.players)
        ),
        arena=None if replay.stream_problem else match.arena,
        match_id=match_id_of(replay),
        **draft.report_fields,
    )
    return replace(report, takeaways=find_takeaways(report, thresholds.takeaway))


class _Draft:
    """A report's fields as they are worked out. One that is never set keeps its empty default."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.gaps = Gaps()
        self.report_fields: dict[str, Any] = {}
        self.player_fields: dict[str, list[Any]] = {}
        self.rotation = dict.fromkeys(TEAMS, TeamRotation())
        self.possession = dict.fromkeys(TEAMS, possession.TeamPossession())
        self.xg: dict[Team, float | None] = {}


def _analyse_cars(draft: _Draft, settings: Settings) -> None:
    view, gaps, match = draft.view, draft.gaps, draft.view.match
    if gaps.allows("awards"):
        timeline, awards, reason = explain_scores(view, settings.award)
        draft.report_fields["score_timeline"], draft.player_fields["awards"] = timeline, awards
        if reason:
            gaps.add(reason, "awards")
    if not gaps.allows("cars"):
        return
    demolitions, bumps = list_demolitions(view), find_bumps(view, settings.bump)
    draft.report_fields |= {"demolitions": demolitions, "bumps": bumps, "pads": list_pads(match)}
    if gaps.allows("pads"):
        draft.report_fields["pickups"] = list_pickups(view)
    supersonic = match.cars.speed >= settings.movement.supersonic_uups
    draft.player_fields |= {
        "played_s": [rounded(seconds) for seconds in view.seconds_played],
        "boost": analyse_boost(view, settings.boost, supersonic),
        "kickoff": analyse_kickoffs(view, settings.kickoff),
        "movement": analyse_movement(view, settings.movement),
        "positioning": analyse_positioning(
            view, has_ball=gaps.allows("ball"), has_ends=gaps.allows("ends")
        ),
        "demos": count_collisions(view, demolitions),
        "bumps": count_collisions(view, bumps),
        "ping": analyse_ping(view),
    }


def _analyse_ball(draft: _Draft, contacts: Contacts, settings: Settings) -> None:
    view, gaps, match = draft.view, draft.gaps, draft.view.match
    if gaps.allows("touches"):
        saves = find_attempts(match, contacts, "saves")
        touches = possession.list_touches(view, contacts, saves, settings.touch)
        draft.player_fields["touches"] = possession.count_touches(view, touches)
        draft.possession = possession.team_possession(view)
        draft.report_fields |= {
            "touches": touches,
            "saves": describe_attempts(view, contacts, saves, {}),
        }
        if gaps.allows("shots"):
            shots = find_attempts(match, contacts, "shots")
            scored = goals_of_shots(match, contacts, shots, saves)
            draft.report_fields["shots"] = describe_attempts(view, contacts, shots, scored)
    if gaps.allows("ball") and gaps.allows("kickoff_outcomes"):
        draft.report_fields["kickoffs"] = analyse_kickoff_outcomes(
            view, contacts, settings.kickoff_outcome
        )
    if gaps.allows("ball"):
        seconds = view.frame_s * match.ball.present
        (draft.report_fields["ball_heat_map"],) = heat_maps(
            view, match.ball.position[None], seconds[None]
        )
    if gaps.allows("rotation"):
        approaching = approaching_ball(view)
        known = contacts if gaps.allows("touches") else None
        commits = find_double_commits(view, approaching, known, settings.double_commit)
        draft.player_fields["rotation"], draft.rotation = analyse_rotation(
            view, approaching, commits, settings.rotation, graded=known is not None
        )


def _analyse_value(draft: _Draft, contacts: Contacts, summary: MatchSummary) -> None:
    fields = draft.report_fields
    fields["value"], touches = value_match(draft.view, summary, contacts, fields.get("touches", ()))
    if draft.gaps.allows("touches"):
        fields |= {"touches": touches, "shots": value_shots(fields["shots"], touches)}
        draft.player_fields["value"] = credit_players(draft.view, touches)
        draft.xg = team_xg(touches)


def _analyse_mechanics(draft: _Draft, contacts: Contacts) -> None:
    gaps, fields, match = draft.gaps, draft.report_fields, draft.view.match
    if not gaps.allows("touches"):
        return
    for subject, reason in detect.mechanics_gaps(match).items():
        gaps.add(reason, subject)
    if not gaps.allows("mechanics"):
        return
    play = Play(draft.view, contacts)
    found = detect.find_mechanics(
        play, fields["touches"], fields.get("shots", ()), gaps.unavailable
    )
    contests = find_fifty_fifties(play)
    fields |= {
        "mechanics": found,
        "fifty_fifties": contests,
        "goals": detect.tag_goals(fields["goals"], found),
    }
    if "kickoffs" in fields:
        fields["kickoffs"] = detect.tag_kickoffs(match, fields["kickoffs"], found)
    draft.player_fields["mechanics"] = detect.count_mechanics(
        play, found, contests, gaps.unavailable
    )


def _analyse_lapses(draft: _Draft) -> None:
    fields = draft.report_fields
    if "value" in fields:
        events = (fields.get(name, ()) for name in ("touches", "shots", "fifty_fifties"))
        fields["lapses"] = find_lapses(draft.view, fields["value"], *events)
