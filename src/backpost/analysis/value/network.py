"""The network's forward pass, and the file that holds its weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np

from backpost.analysis.value.features import Features
from backpost.arrays import Array, Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_FORMAT_VERSION = 1

# A layer's matrix by its name. The last row is the bias.
Layers = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Model:
    """Everything that is fitted."""

    networks: tuple[Layers, ...]  # fitted from different seeds; their logits are averaged
    goals_per_min: Floats  # a team's, in 1v1, 2v2 and 3v3
    lead_weight: float  # scales the log odds of winning, since the better team tends to lead

    def save(self, path: Path) -> None:
        layers = {
            f"layer_{name}": np.stack([network[name] for network in self.networks], dtype="f2")
            for name in self.networks[0]
        }
        np.savez_compressed(
            path,
            version=_FORMAT_VERSION,
            goals_per_min=self.goals_per_min,
            lead_weight=self.lead_weight,
            **layers,  # type: ignore[arg-type]
        )

    @staticmethod
    def load(path: Path) -> "Model":
        with np.load(path, allow_pickle=False) as file:
            names = [name for name in file.files if name.startswith("layer_")]
            keys = [name.removeprefix("layer_") for name in names]
            stacks = [file[name].astype(np.float32) for name in names]
            networks = [dict(zip(keys, own, strict=True)) for own in zip(*stacks, strict=True)]
            return Model(tuple(networks), file["goals_per_min"], float(file["lead_weight"]))

    def predict(self, features: Features) -> tuple[Floats, Floats]:
        """Return each team's threat, as (team, moment), and the toucher's expected goals."""
        passes = [forward(np, network, features) for network in self.networks]
        odds = np.exp(np.mean([outputs[..., 0] for outputs, _ in passes], axis=0).clip(-30, 30))
        xg_odds = np.exp(np.mean([logit for _, logit in passes], axis=0).clip(-30, 30))
        return odds / (1 + odds.sum(axis=0)), xg_odds / (1 + xg_odds)


@cache
def shipped_model() -> Model:
    return Model.load(WEIGHTS_FILE)


def forward(xp: ModuleType, layers: Layers, features: Features) -> tuple[Array, Array]:
    """Run one network. `xp` is NumPy, or JAX's version of it while fitting.

    The same layers read each car, and each team's side of the play. Cars are pooled within a
    team. So neither a team's colour nor the order of its players can matter.

    Returns:
        The outputs as (team, moment, output), of which the first is the log odds of that team
        scoring against nobody scoring; and the log odds that the toucher scores, for each moment.
    """

    def linear(name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ layers[name][:-1] + layers[name][-1]
        return outputs

    def hidden(name: str, *inputs: Array) -> Array:
        outputs: Array = xp.maximum(linear(name, xp.concatenate(inputs, axis=-1)), 0)
        return outputs

    ball, cars, toucher = features
    _, moments, slots, inputs = cars.shape
    present = cars[..., :1]
    car = hidden("car_2", hidden("car_1", cars.reshape(2, moments * slots, inputs)))
    car = car.reshape(2, moments, slots, -1) * present
    mean = car.sum(axis=2) / xp.maximum(present.sum(axis=2), 1)
    team = xp.concatenate([mean, car.max(axis=2)], axis=-1)
    play = hidden("play_1", ball, team, team[::-1])
    touch = hidden("touch_1", play, (car * toucher[..., None]).sum(axis=2))
    xg = (linear("touch_2", touch)[..., 0] * toucher.sum(axis=2)).sum(axis=0)
    return linear("play_3", hidden("play_2", play)), xg
