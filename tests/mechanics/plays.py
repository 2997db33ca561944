"""Scripted plays. Each makes its mechanic, or with other arguments something that resembles it.

Blue's Ada plays, facing +y. The writer has no physics, so every frame is placed.
"""

import math

import backpost
from tools.writer import BLUE, ORANGE, ScriptedMatch

AHEAD = math.pi / 2
REST_UU = 17


class Scene:
    """A match in which the kickoff is over, and Ada has come to rest at the centre."""

    def __init__(self, **options):
        self.match = ScriptedMatch(**options)
        self.ada, self.bo = self.match.join("Ada", BLUE), self.match.join("Bo", ORANGE)
        self.match.kickoff(countdown_s=0.2)
        self.ball = self.match.ball
        self.match.step()
        self.match.touch(self.bo)
        self.match.advance(0.3)
        self.bo.place((3000, 4000))
        self.ball.place((-3000, 3000))
        self.ada.place((0, 0), yaw=AHEAD)
        self.match.advance(1)

    def during(self, seconds):
        """Yield the time of each frame in turn, and write the frame."""
        for frame in range(round(seconds * 30)):
            yield frame / 30
            self.match.step()

    def land(self):
        self.ada.boost(False)
        self.ada.place(self.ada.car.at[:2], yaw=self.ada.car.yaw)
        self.ball.place((-3000, 3000))
        self.match.advance(0.5)
        return self

    def report(self):
        return backpost.analyze(self.match.to_bytes())


def speed_flip(scene, cancelled_s=0.65):
    ada = scene.ada
    ada.place((0, 0, 60), (0, 1500))
    scene.match.advance(0.2)
    ada.dodge(0.7, 0.7)
    for t in scene.during(0.7):
        # The car rolls about its nose, which points along +y, and pitches about its side.
        roll, pitch_rate = 5 * t, 0 if t < cancelled_s else 4
        side = (-math.cos(roll), 0, -math.sin(roll))
        spin = (side[0] * pitch_rate, -5, side[2] * pitch_rate)
        ada.place(ada.car.at, (0, 2000), roll=roll, spin=spin)
    return scene.land()


def half_flip(scene, roll_over=True):
    ada = scene.ada
    ada.place((0, 0, 70), (0, -400), yaw=AHEAD)
    scene.match.advance(0.2)
    ada.dodge(-1)
    for t in scene.during(1.2):
        done = min(t / 0.8, 1)
        pitch, roll = (math.pi * done,) * 2 if roll_over else (math.tau * done, 0)
        ada.place(ada.car.at, (0, -900), yaw=AHEAD, pitch=pitch, roll=roll)
    return scene.land()


def wavedash(scene, flips=False):
    ada = scene.ada
    ada.place((0, 0, 130), (0, 800, -300), pitch=0.4)
    scene.match.advance(0.3)
    ada.dodge(1)
    for t in scene.during(0.6):
        height, pitch = (50, -5.5 * t) if flips else (REST_UU, 0)
        ada.place((*ada.car.at[:2], height), (0, 1300), pitch=pitch)
    return scene.land()


def fast_aerial(scene, second_jump_s=0.2):
    ada = scene.ada
    ada.jump()
    ada.boost()
    ada.place((0, 0), (0, 500, 400), pitch=0.8)
    scene.match.advance(second_jump_s)
    ada.double_jump()
    ada.place(None, (0, 500, 800), pitch=0.8)
    scene.match.advance(1)
    return scene.land()


def carry(scene, seconds=1.5):
    scene.ada.place((0, 0), (0, 1000))
    scene.ball.place((0, 30, 150))
    scene.match.touch(scene.ada, (0, 1000))
    scene.match.advance(seconds)


def ground_dribble(scene, seconds=1.5):
    carry(scene, seconds)
    return scene.land()


def flick(scene, throw=(0, 1800, 600), turned=False):
    carry(scene, 0.7)
    ada = scene.ada
    ada.place(None, (0, 1000, 300), yaw=-AHEAD if turned else AHEAD)
    scene.ball.place(None, (0, 1000, 300))
    scene.match.advance(0.3)
    ada.dodge(-1 if turned else 1)
    scene.match.touch(ada, throw)
    scene.match.advance(0.6)
    return scene.land()


def hit_in_flight(scene, at, velocity):
    """Put Ada just behind the ball, and have her hit it and fly along with it."""
    scene.ball.place(at)
    scene.ada.place((at[0], at[1] - 150, at[2]), velocity)
    scene.match.touch(scene.ada, velocity)


def air_dribble(scene, lands=False):
    for touch in range(3):
        hit_in_flight(scene, (0, 700 * touch, 600 + 100 * touch), (0, 900 + 200 * touch, 150))
        scene.match.advance(0.4)
        if lands:
            scene.ada.place(scene.ada.car.at[:2])
        scene.match.advance(0.2)
    return scene.land()


def double_tap(scene, end=1):
    hit_in_flight(scene, (500, end * 3530, 1000), (0, end * 1500))
    scene.ada.place(None, (0, end * 900))
    scene.match.advance(1)
    scene.ball.place(None, (0, end * -900))
    scene.match.advance(0.4)
    hit_in_flight(scene, scene.ball.at, (-300, end * 1200, -1200))
    scene.ada.place(scene.ada.car.at)
    scene.match.advance(0.4)
    return scene


def wall_aerial(scene, height=700):
    ada = scene.ada
    ada.place(
        (4079 if height > REST_UU else 3700, 0, height), (0, 800), roll=AHEAD * (height > REST_UU)
    )
    scene.match.advance(0.4)
    ada.boost()
    ada.place(None, (-900, 800, 400))
    scene.match.advance(0.8)
    x, y, z = ada.car.at
    hit_in_flight(scene, (x, y + 150, z), (0, 2000))
    scene.match.advance(0.2)
    return scene.land()


def flip_reset(scene, roll=math.pi, counted=False):
    scene.ball.place((0, 10, 1093), (0, 500))
    scene.ada.place((0, 0, 700), (0, 500, 1000), roll=roll)
    scene.match.advance(0.3)
    scene.ada.place(None, (0, 500), roll=roll)
    scene.match.advance(0.1)
    if counted:
        scene.ada.refresh_dodge()
    scene.ada.place(None, (0, 500, -500), roll=roll)
    scene.match.advance(0.3)
    return scene.land()


def fifty_fifty(scene, velocity, *, both_named=True, bo_away_uu=160):
    scene.ball.place((0, 1000))
    scene.ada.place((0, 840, 60), yaw=AHEAD)
    scene.bo.place((0, 1000 + bo_away_uu, 60), yaw=-AHEAD)
    scene.match.advance(0.2)
    if both_named:
        scene.match.touch(scene.bo, (0, -300))
        scene.match.step()
    scene.match.touch(scene.ada, velocity)
    scene.match.advance(0.1)
    scene.ada.place((2000, 0))
    scene.bo.place((-2000, 0))
    scene.match.advance(3)
    return scene
