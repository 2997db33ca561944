"""The network's forward pass, and the file that holds its weights."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np

from backpost.analysis.value.features import TEAM_SIZE, Features
from backpost.arrays import Array, Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_FORMAT_VERSION = 2
_SUREST_LOG_ODDS = 30.0

# A layer's matrix by its name. The last row is the bias.
Layers = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Model:
    """Everything that is fitted."""

    layers: Layers
    goals_per_min: Floats  # a team's, in 1v1, 2v2 and 3v3

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        layers = {f"layer_{name}": layer.astype(np.float16) for name, layer in self.layers.items()}
        np.savez_compressed(
            file,
            version=_FORMAT_VERSION,
            goals_per_min=self.goals_per_min,
            **layers,  # type: ignore[arg-type]
        )
        return file.getvalue()

    @staticmethod
    def load(path: Path) -> "Model":
        with np.load(path, allow_pickle=False) as file:
            layers = {
                name.removeprefix("layer_"): file[name].astype(np.float32)
                for name in file.files
                if name.startswith("layer_")
            }
            return Model(layers, file["goals_per_min"])

    def predict(self, features: Features) -> tuple[Floats, Floats]:
        """Return each team's threat, as (team, moment), and the toucher's expected goals."""
        outputs, xg = forward(np, self.layers, features)
        return _chances(outputs[..., 0]), _chances(xg[None])[0]


def _chances(log_odds: Floats) -> Floats:
    """Return the chances of the rival outcomes on the first axis, from their odds against none."""
    odds = np.exp(np.minimum(log_odds, _SUREST_LOG_ODDS))
    shares: Floats = odds / (1 + odds.sum(axis=0))
    return shares


@cache
def shipped_model() -> Model:
    return Model.load(WEIGHTS_FILE)


def forward(xp: ModuleType, layers: Layers, features: Features) -> tuple[Array, Array]:
    """Run the network. `xp` is NumPy, or JAX's version of it while fitting.

    The same layers read each car, and each team's side of the play. Cars are pooled within a
    team. So neither a team's colour nor the order of its players can matter.

    Returns:
        The outputs as (team, moment, output), of which the first is the log odds of that team
        scoring against nobody scoring; and the log odds that the toucher scores, for each moment.
    """

    def linear(name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ layers[name][:-1]
        outputs += layers[name][-1]
        return outputs

    def hidden(name: str, inputs: Array) -> Array:
        outputs: Array = linear(name, inputs).clip(0, np.inf)  # thrice as quick as `maximum`
        return outputs

    ball, cars, toucher = features
    present = cars[..., :1]
    car = hidden("car_2", hidden("car_1", cars)) * present
    mean = car.sum(axis=0) / xp.maximum(present.sum(axis=0), 1)
    team = xp.concatenate([mean, car.max(axis=0)], axis=-1)
    play = hidden("play_1", xp.concatenate([ball, team, team[::-1]], axis=-1))
    chosen = toucher[..., 0].astype(car.dtype)
    own_play = xp.einsum("tmu,tm->mu", play, chosen.sum(axis=0))
    own_car = xp.einsum("stmu,stm->mu", car, chosen)
    touch = hidden("touch_1", xp.concatenate([own_play, own_car], axis=-1))
    team_size = ball[0, :, TEAM_SIZE]
    xg = linear("touch_2", touch) + linear("touch_offset", team_size)
    outputs = linear("play_3", hidden("play_2", play)) + linear("play_offset", team_size)
    return outputs, xg[:, 0] * chosen.sum(axis=(0, 1))
