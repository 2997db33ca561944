"""Synthetic players whose signals can be worked out by hand. A style acts once every 0.1 s."""

from backpost import analyze
from tools.writer import BLUE, ORANGE, ScriptedMatch

RULE_ONLY = {"score_room": 100, "stretch_score_room": 100}


def machine(player, step):
    """Each second: steering changes at steps 0, 2, 4, 5, 7 and 9, the handbrake at 0 and 1, boost
    at 0 and 2, throttle at 0 and 4. So of 7 steps with a change, 3 have two or more and 1 three.
    """
    beat = step % 10
    steer = (0, 0, 255, 255, 128)[beat % 5]
    player.inputs(steer=steer, handbrake=beat == 0, throttle=128 if beat < 4 else 255)
    if beat == 0:
        player.set_boost(255)
    if beat in (0, 2):
        player.boost(beat == 0)
    if step % 20 == 0:
        player.dodge(0, 1 if step % 40 else -1)


def machine_with_camera(player, step):
    machine(player, step)
    if step % 50 == 3:
        player.ball_cam(step % 100 == 3)


def machine_without_dodges(player, step):
    """Meets two supporting signals, so the camera decides."""
    player.dodge = lambda *_: None
    machine(player, step)


def twitcher(player, step):
    """Hides from the rule by using the handbrake only once. Its steering and throttle flip every
    step, and it dodges against its steering.
    """
    player.inputs(steer=255 * (step % 2), throttle=255 * (step % 2), handbrake=step == 0)
    if step % 20 == 1:
        player.dodge(0.1 * (step % 3), -1)


def person(player, step):
    player.inputs(
        steer=(40, 128, 210, 128)[step // 5 % 4], throttle=255, handbrake=step % 100 in range(2, 8)
    )
    if step % 50 == 3:
        player.ball_cam(step % 100 == 3)
    if step % 100 == 21:
        player.jump(0.2)


def switching(*on_s, bot=machine):
    def style(player, step):
        is_on = any(start <= step / 10 < stop for start, stop in on_s)
        (bot if is_on else person)(player, step)

    return style


def play(seconds, *, platform="steam", **options):
    """A match of the players given as Name=style; other options go to the writer."""
    styles = {name: options.pop(name) for name in list(options) if callable(options[name])}
    match = ScriptedMatch(**{"fps": 10, **options})
    players = [
        match.join(name, (BLUE, ORANGE)[seat % 2], platform=platform)
        for seat, name in enumerate(styles)
    ]
    match.kickoff()
    match.touch(players[0])
    for step in range(seconds * 10):
        for player, style in zip(players, styles.values(), strict=True):
            style(player, step)
        match.advance(0.1)
    return match


def bots_of(match, **settings):
    changes = {f"bot.{name}": value for name, value in settings.items()}
    return {
        player.name: player.bot for player in analyze(match.to_bytes(), settings=changes).players
    }


def values(bot):
    return {signal.name: signal.value for signal in bot.signals}
