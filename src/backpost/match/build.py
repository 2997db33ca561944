"""Putting a Match together from a header and the stream's columns."""

from dataclasses import replace

import numpy as np

from backpost.decode.columns import Columns
from backpost.decode.header import Header
from backpost.errors import StreamError
from backpost.match.accounts import Scoreboard
from backpost.match.actors import Actors
from backpost.match.arena import read_arena
from backpost.match.attributes import Attribute
from backpost.match.ball import read_ball
from backpost.match.boost import add_missed_pickups, read_boost, read_samples
from backpost.match.claims import Claims, StreamClaims, header_claims, stream_claims, stream_map
from backpost.match.counters import Counters, read_counters, read_ping
from backpost.match.demolitions import read_demolitions
from backpost.match.drivers import Drivers
from backpost.match.goals import goals_among_points, read_goals
from backpost.match.inputs import read_inputs
from backpost.match.limits import MAX_PLAYER_FRAMES, MAX_PLAYERS, check_columns
from backpost.match.lobby import Mutators, read_length, read_mutators
from backpost.match.model import Match, MatchInfo, Player
from backpost.match.names import read_mode
from backpost.match.pads import read_pads
from backpost.match.result import MatchResult, read_result, result_without_frames, started_at
from backpost.match.roster import Member, Roster, read_roster
from backpost.match.setups import read_setups
from backpost.match.teams import TEAMS, team_names, team_scores
from backpost.match.timeline import Timeline, last_restart, read_timeline
from backpost.match.tracks import Bodies, Track, read_cars

_NO_STREAM = Columns(
    [],
    [],
    np.empty((0, 2), np.float32),
    np.empty((0, 4), np.int32),
    np.empty((0, 2), np.int32),
    {},
)


def build_match(header: Header, columns: Columns | None) -> Match:
    """Build the Match. Raises StreamError if the decoded stream cannot be a real match."""
    columns = columns or _NO_STREAM
    check_columns(columns)
    actors = Actors(columns)
    stated = header_claims(header)
    scores = team_scores(actors)
    goalless = not any(stated.score.values()) and not _reached_its_end(actors)
    if first_frame := last_restart(actors, scores, ended_goalless=goalless):
        actors = Actors(columns, first_frame)
        scores = team_scores(actors)
    roster = read_roster(actors, list(stated.players))
    count = len(roster.members)
    if actors.frame_count and (
        count > MAX_PLAYERS or count * actors.frame_count > MAX_PLAYER_FRAMES
    ):
        raise StreamError(f"{count} players over {actors.frame_count:,} frames is past the limit")
    drivers = Drivers(actors, roster)
    bodies = Bodies(actors, header.net_version)
    cars = read_cars(drivers, bodies)
    ball, ball_state = read_ball(drivers, bodies, cars)
    timeline = read_timeline(actors, ball.velocity)
    map_code = stream_map(actors, stated.map_code)
    mode = read_mode(actors, ball_state.kinds, map_code)
    counters = read_counters(actors, roster)
    stream = None
    if actors.frame_count:
        stream = stream_claims(stated, actors, roster, counters, scores, timeline, ball)
    claims = Claims(stated, stream)
    result = _result(claims, mode, actors, roster, timeline, ball)
    listed = [goal._replace(frame=goal.frame - first_frame) for goal in stated.goals]
    final_score = result.score or stated.score
    if stream and stream.by_points:
        scores = goals_among_points(scores, timeline)
        final_score = dict.fromkeys(TEAMS, 0)
    goals = read_goals(listed, scores, final_score, roster.members, counters, timeline)
    arena = read_arena(map_code, mode, ball, [g.frame for g in goals if g.frame is not None])
    inputs = read_inputs(drivers, header.net_version)
    samples = read_samples(drivers)
    pads = read_pads(drivers, cars, timeline, arena, samples.held)
    boost = read_boost(drivers, samples, pads, inputs.boosting, cars.present, timeline)
    pads, boost = add_missed_pickups(pads, boost, cars, timeline)
    mutators = read_mutators(drivers, timeline, cars.present & timeline.live, ball_state, mode)
    return Match(
        info=_info(header, actors, roster, mode, map_code, read_length(actors, timeline), mutators),
        result=result,
        players=_players(roster, counters, stream, restarted=first_frame > 0),
        goals=goals,
        arena=arena,
        timeline=timeline,
        ball=ball,
        ball_state=ball_state,
        cars=cars,
        inputs=inputs,
        boost=boost,
        pads=pads,
        demolitions=read_demolitions(drivers, timeline.live),
        counters=counters,
        ping_ms=read_ping(drivers),
        first_frame=first_frame,
        _claims=claims,
        warnings=tuple(
            f"{member.name} changed teams; their figures cover only their time on {member.team}."
            for member in roster.members
            if member.changed_team
        ),
        setups=read_setups(drivers, [TEAMS.index(m.team) for m in roster.members if m.team]),
    )


def _info(
    header: Header,
    actors: Actors,
    roster: Roster,
    mode: str | None,
    map_code: str | None,
    length_s: int | None,
    mutators: Mutators | None,
) -> MatchInfo:
    played = header.get("TotalSecondsPlayed", float)
    return MatchInfo(
        guid=(actors.last(Attribute.GUID) or header.get("MatchGUID", str) or "").upper() or None,
        recording_id=header.get("Id", str) or None,
        title=header.get("ReplayName", str) or None,
        mode=mode,
        map_code=map_code,
        playlist_id=actors.last(Attribute.PLAYLIST),
        match_type=header.get("MatchType", str),
        lobby_team_size=header.get("TeamSize", int),
        started_at=started_at(header, actors.last(Attribute.START_EPOCH)),
        seconds_played=played if played is not None and 0 <= played < 1e6 else None,
        build=header.get("BuildVersion", str),
        recorded_by=header.get("PlayerName", str) or None,
        team_names=team_names(actors),
        spectators=tuple(member.name for member in roster.spectators),
        length_s=length_s,
        mutators=mutators,
    )


def _result(
    claims: Claims,
    mode: str | None,
    actors: Actors,
    roster: Roster,
    timeline: Timeline,
    ball: Track,
) -> MatchResult:
    if mode == "Knockout":
        return MatchResult(None, None, None, None)
    if claims.stream is None:
        return result_without_frames(claims.header)
    return read_result(claims.header, claims.stream, actors, roster, timeline, ball)


def _reached_its_end(actors: Actors) -> bool:
    """Return whether the clock ever ran out. No header can then wipe the game as restarted."""
    clock = actors.game_rows(Attribute.CLOCK).value
    return bool(((clock[:-1] > 1) & (clock[1:] <= 1)).any())


def _players(
    roster: Roster, counters: Counters, stream: StreamClaims | None, *, restarted: bool
) -> tuple[Player, ...]:
    def sent(index: int, closing: Scoreboard) -> Scoreboard:
        if not restarted:
            return counters.for_own_team(index) if roster.members[index].changed_team else closing
        # Players' figures can run on through a restart, in the header too.
        earned = [
            sum(change.amount for change in changes if change.player == index)
            for changes in counters.changes.values()
        ]
        wiped = any(amount < 0 for amount in earned) or _was_wiped(counters, index)
        return closing if wiped else Scoreboard(*earned)

    def scoreboard(index: int, member: Member) -> Scoreboard:
        listed = member.header_row.scoreboard if member.header_row else Scoreboard()
        if stream is None:
            return listed
        figures = vars(sent(index, stream.scoreboards[index]))
        return replace(listed, **{name: figures[name] for name in stream.told_figures})

    return tuple(
        Player(
            member.id,
            member.name,
            member.team,
            member.account.platform,
            member.is_ai,
            member.split_screen,
            scoreboard(index, member),
        )
        for index, member in enumerate(roster.members)
        if member.team
    )


def _was_wiped(counters: Counters, player: int) -> bool:
    """Return whether the player's score went back to zero a moment after the teams' did."""
    opening = counters.opening[player].score or 0
    return any(c.player == player and c.amount == -opening for c in counters.changes["score"])
