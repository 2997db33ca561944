"""Who played. The stream is the source, since the header omits leavers; a rejoin is one player."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from backpost.arrays import Ints
from backpost.match.accounts import Account, HeaderPlayer, ai_id, stream_account
from backpost.match.actors import NOBODY, Actors
from backpost.match.attributes import COUNTERS, Attribute
from backpost.match.limits import MAX_EVENTS, MAX_PLAYER_ACTORS, check_count
from backpost.match.teams import TEAMS, Team, opponent, team_of_life

_PASSING_FRAMES = 150  # a car kept for less than this on the other team is no change of sides


@dataclass
class Member:
    """One person or AI, over all the player actors that stood for them."""

    id: str
    name: str
    account: Account
    is_ai: bool
    split_screen: bool = False
    team: Team | None = None
    names: set[str] = field(default_factory=set)
    lives: list[int] = field(default_factory=list)
    cars: list[int] = field(default_factory=list)
    header_row: HeaderPlayer | None = None
    changed_team: bool = False
    away: list[range] = field(default_factory=list)  # the frames spent on the other team

    def team_at(self, frame: int) -> Team | None:
        is_away = any(frame in frames for frames in self.away)
        return opponent(self.team) if self.team and is_away else self.team


class Roster(NamedTuple):
    members: list[Member]  # those who played, blue first
    spectators: list[Member]
    player_of_life: Ints  # for player actors and cars alike: an index into `members`, or NOBODY


def read_roster(actors: Actors, header_rows: list[HeaderPlayer]) -> Roster:
    """Return everyone in the frames or the header, each with an id of their own."""
    everyone = _stream_members(actors)
    for row in _attach_header_rows(actors, everyone, header_rows):
        id_ = row.account.player_id(row.name)
        everyone.append(Member(id_, row.name, row.account, row.is_ai, header_row=row))
    for member in everyone:
        if not member.cars:
            member.team = member.header_row.team if member.header_row else None
        if member.is_ai:
            member.id = ai_id(member.name, member.team)
    _make_ids_unique(everyone)
    members = sorted((m for m in everyone if m.team), key=lambda m: (m.team, m.name.lower(), m.id))
    player_of_life = np.full(len(actors.kind), NOBODY)
    for index, member in enumerate(members):
        player_of_life[member.lives + member.cars] = index
    player_of_life[NOBODY] = NOBODY
    # Old files also hold placeholders, called "Player", with no account.
    spectators = [m for m in everyone if not m.team and (m.account.platform or m.header_row)]
    return Roster(members, spectators, player_of_life)


def _stream_members(actors: Actors) -> list[Member]:
    name_rows = actors.rows(Attribute.PLAYER_NAME)
    names = name_rows.last_by_life()
    ids = actors.rows(Attribute.UNIQUE_ID)
    accounts = {
        life: (system, seat, number)
        for life, (system, seat, *_), number in zip(
            ids.life.tolist(), ids.values.tolist(), ids.texts, strict=True
        )
    }
    is_ai = actors.rows(Attribute.IS_AI).last_by_life()
    split_screen = actors.rows(Attribute.SPLIT_SCREEN).last_by_life()
    cars = _cars_by_driver(actors)
    members: dict[str, Member] = {}
    driven: dict[str, list[tuple[int, Team]]] = {}
    lives = {*names, *accounts, *cars} - {NOBODY}
    check_count(len(lives), MAX_PLAYER_ACTORS, "arrivals of players")
    for life in sorted(lives, key=lambda x: (actors.start[x], x)):
        name = names.get(life, "")
        account = stream_account(*accounts[life]) if life in accounts else Account()
        own_cars = cars.get(life, [])
        if is_ai.get(life):
            id_, account = ai_id(name, own_cars[0][1] if own_cars else None), Account()
        else:
            id_ = account.player_id(name)
        key = id_
        # Without an account, two who are present at once are two players, whatever their names.
        while (
            account.number is None
            and key in members
            and actors.end[members[key].lives[-1]] > actors.start[life]
        ):
            key += "\0"
        member = members.setdefault(key, Member(id_, name, account, bool(is_ai.get(life))))
        member.name = name or member.name
        member.split_screen |= bool(split_screen.get(life)) or account.seat > 0
        member.lives.append(life)
        driven.setdefault(key, []).extend(own_cars)
    member_of_life = {life: member for member in members.values() for life in member.lives}
    for life, name in set(zip(name_rows.life.tolist(), name_rows.texts, strict=True)):
        if life in member_of_life:
            member_of_life[life].names.add(name)
    for key, member in members.items():
        _choose_team(actors, member, driven[key])
    return list(members.values())


def _cars_by_driver(actors: Actors) -> dict[int, list[tuple[int, Team]]]:
    """Return, for each player actor, its cars and the team that it was on for each."""
    links = actors.links(Attribute.PLAYER_TEAM).changes()
    check_count(len(links), MAX_EVENTS, "changes of team")
    joins: dict[int, list[tuple[int, int]]] = {}
    for life, frame, team in zip(
        links.life.tolist(),
        links.frame.tolist(),
        team_of_life(actors)[links.value].tolist(),
        strict=True,
    ):
        if team != NOBODY:
            joins.setdefault(life, []).append((frame, team))
    driver = actors.linked(Attribute.CAR_PLAYER)
    driver[actors.end == 0] = NOBODY  # gone before a restart
    cars: dict[int, list[tuple[int, Team]]] = {}
    for car in np.flatnonzero(driver != NOBODY).tolist():
        if history := joins.get(int(driver[car])):
            # The team can arrive a few frames after the car, so judge at mid-life.
            middle = (actors.start[car] + actors.end[car]) // 2
            team = next((t for frame, t in reversed(history) if frame <= middle), history[0][1])
            cars.setdefault(int(driver[car]), []).append((car, TEAMS[team]))
    return cars


def _choose_team(actors: Actors, member: Member, cars: list[tuple[int, Team]]) -> None:
    frames: Counter[Team] = Counter()
    for car, team in cars:
        frames[team] += int(actors.end[car] - actors.start[car])
    if frames:
        member.team = frames.most_common(1)[0][0]
        member.cars = [car for car, team in cars if team == member.team]
        member.changed_team = len(frames) > 1 and min(frames.values()) > _PASSING_FRAMES
        if member.changed_team:
            others = (car for car, team in cars if team != member.team)
            member.away = [range(actors.start[car], actors.end[car]) for car in others]


def _attach_header_rows(
    actors: Actors, members: list[Member], rows: list[HeaderPlayer]
) -> list[HeaderPlayer]:
    """Pair rows with members on the best evidence first. Returns the rows left over."""
    sent = [actors.rows(attribute).last_by_life() for attribute in COUNTERS.values()]

    def agreement(row: HeaderPlayer, member: Member) -> list[bool]:
        """Measure how well a row and a member agree: on goals, assists, saves and shots first.

        The score comes second, because old files add to it at the end.
        """
        figures = zip(vars(row.scoreboard).values(), sent, strict=True)
        score, *counts = (stated == last.get(member.lives[-1], 0) for stated, last in figures)
        return [all(counts), score]

    def renamed(row: HeaderPlayer, member: Member) -> bool:
        """Until October 2024 an Epic player's row has no number, and names can differ."""
        alike = (row.team, row.account.platform) == (member.team, member.account.platform)
        stayed = actors.end[member.lives[-1]] >= actors.frame_count
        anonymous = row.account.number is None and not row.is_ai and not member.is_ai
        return bool(anonymous and alike and stayed and agreement(row, member)[0])

    def same_number(row: HeaderPlayer, member: Member) -> bool:
        return row.account.number is not None and row.account.number == member.account.number

    def same_name(row: HeaderPlayer, member: Member) -> bool:
        return row.name in member.names and row.is_ai == member.is_ai

    tests = (
        lambda row, m: same_number(row, m) and same_name(row, m),
        lambda row, m: same_number(row, m) and row.account.seat == m.account.seat,
        lambda row, m: same_name(row, m) and row.team == m.team,
        same_name,
        renamed,
    )
    for test in tests:
        left_over = []
        for row in rows:
            fits = [m for m in members if m.header_row is None and test(row, m)]
            if fits:
                # Of namesakes with equal figures, the header means the one who came later.
                max(reversed(fits), key=partial(agreement, row)).header_row = row
            else:
                left_over.append(row)
        rows = left_over
    return rows


def _make_ids_unique(members: list[Member]) -> None:
    seen: Counter[str] = Counter()
    for member in members:
        seen[member.id] += 1
        while seen[member.id] > 1:
            member.id += f"~{seen[member.id]}"
            seen[member.id] += 1
