"""Each player's connection. It is sent every few seconds, so the average is weighted by time."""

from dataclasses import dataclass

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import View, rounded


@dataclass(frozen=True)
class PlayerPing:
    """One player's ping while they had a car."""

    average_ms: float | None = declare(
        "Ping", "The mean ping, weighted by time", "mean", "ms", better="less", average_digits=0
    )
    highest_ms: float | None = declare(
        "Highest ping", "The highest ping", "max", "ms", better="less", average_digits=0
    )


def analyse_ping(view: View) -> list[PlayerPing]:
    ping = np.where(view.on_field, view.match.ping_ms, np.float32(np.nan))
    highest = np.fmax.reduce(ping, axis=1, initial=-np.inf).tolist()
    return [
        PlayerPing(rounded(mean, 1), rounded(peak))
        for mean, peak in zip(view.mean(ping), highest, strict=True)
    ]
