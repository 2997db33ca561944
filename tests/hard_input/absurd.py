"""Matches in which one thing happens `count` times."""

from tests.core.making import doubles


def _dribble(match, players, count):
    for number in range(count):
        match.ball.place((0, 0, 93))
        match.touch(players[number % len(players)], (900 * (-1) ** number, 0))
        match.step(2)
    match.ball.place((0, 0, 93))


def goals_in_one_rally(count):
    match, ada, cy, _ = doubles()
    _dribble(match, (ada, cy), count)
    for _ in range(count):
        match.goal(ada, cy, celebration_s=0)
        match.step()
    return match


def kickoffs(count):
    match, ada, _, _ = doubles()
    for _ in range(count):
        match.set_state("Countdown")
        match.step()
        match.go()
        match.touch(ada, (0, 900))
        match.ball.place((0, 0, 93), (0, 900), moves=False)
        match.step()
    return match


def shots_without_a_touch(count):
    match, ada, cy, bo = doubles()
    _dribble(match, (ada, cy), count)
    for _ in range(count):
        match.shot(bo)
        match.step(20)
    return match


def saves_at_once(count):
    match, ada, _, _ = doubles(fps=400)
    for number in range(count):
        match.save(ada, epic=number % 2)
        match.step()
    match.header["Team0Score"] = 1  # at 0-0, the last reset would be a restart
    return match


def points(count):
    match, ada, _, _ = doubles()
    for _ in range(count):
        ada.award(2)
        match.step()
    return match


def collisions(count):
    match, ada, cy, bo = doubles(fps=5)
    for number in range(count):
        ada.place((0, 0), (900, 0), moves=False)
        cy.place((150, 0), (1, 0), moves=False)
        match.step()
        cy.place((150, 0), (900, 0), moves=False)
        ada.car.velocity = (900, number, 0)
        match.demolish(ada, bo)
        match.advance(3.2)
    return match


def double_commits(count):
    match, ada, cy, _ = doubles(fps=4)
    for number in range(count):
        for distance in (900, 600, 300, 100):
            match.ball.place((0, 0, 93))
            ada.place((20, -distance), (0, 1200), moves=False)
            cy.place((-20, -distance), (0, 1200), moves=False)
            if distance == 100:
                match.touch((ada, cy)[number % 2], (0, 900))
            match.step()
        match.advance(4)
    return match


def rejoins(count):
    match, ada, _, _ = doubles()
    for _ in range(count):
        match.leave(ada)
        match.step()
        match.rejoin(ada)
        match.step()
    return match


def namesakes(count):
    match, *_ = doubles()
    for _ in range(count):
        match.join("Twin", None, platform="ai")
    return match


def resets(count):
    match, *_ = doubles()
    for number in range(2 * count):
        match.teams[0].set("Score", number % 2)
        match.step()
    match.header["Team0Score"] = 1  # at 0-0, the last reset would be a restart
    return match


def teams(count):
    match, *_ = doubles()
    for _ in range(count):
        team = match.stream.spawn("Archetypes.Teams.Team0", "TAGame.Team_TA")
        team.set("Score", 1)
        match.step()
        match.stream.delete(team)
    return match


def states(count):
    match, *_ = doubles()
    for number in range(count):
        match.set_state(f"State{number}")
        match.step()
    return match


def power_ups(count):
    match, ada, cy, _ = doubles(mode="Rumble")
    for number in range(count):
        ada.car.components["PowerUp"].set("ReplicatedActive", (2 * number + 1) % 256)
        _dribble(match, (ada, cy), 2)
    return match


def pile_up(count, cars=40):
    """Every car is jolted on every frame, beside all the others."""
    match, *_ = doubles()
    for number in range(cars - 4):
        match.join(f"Extra {number}", number % 2)
    for frame in range(count):
        for seat, player in enumerate(match.players):
            player.place((200 * (seat % 7), 200 * (seat // 7)), (300 * (-1) ** frame, 0))
        match.step()
    return match
