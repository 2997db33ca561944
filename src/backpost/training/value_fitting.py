"""Fitting the value model, with JAX and optax."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from backpost.analysis.value.features import HORIZON_S, TEAM_SIZE, Features
from backpost.analysis.value.network import Layers, Model, forward
from backpost.analysis.value.scope import FITTED_TEAM_SIZES
from backpost.arrays import Array
from backpost.training.value_rows import MatchRows

# The first is the threat. The others are only there to be learned from.
_HORIZONS_S = (HORIZON_S, 20, 15, 6, 3)
# What each team size adds to the outputs. Weight decay would pull a rare size towards the others.
_OFFSETS = ("play_offset", "touch_offset")


@dataclass(frozen=True)
class Recipe:
    """How to fit. docs/value.md says how the defaults were chosen."""

    steps: int
    moments: int = 192  # in a batch
    touches: int = 96
    learning_rate: float = 0.007
    weight_decay: float = 0.05
    input_noise: float = 0.12  # a standard deviation, on inputs that run from about -1 to 1
    hint_weight: float = 5.0
    touch_weight: float = 0.5
    car_units: tuple[int, int] = (48, 32)
    play_units: tuple[int, int] = (80, 48)
    touch_units: int = 24


class _Batch(NamedTuple):
    features: Features  # the moments, and then the touches
    scores: Array  # (team, moment, horizon)
    hints: Array
    scored: Array


def fit_model(
    matches: Sequence[MatchRows], recipe: Recipe, seed: int, on_step: Callable[[], None]
) -> Model:
    """Fit a model on these matches. `on_step` is called after each step."""
    random = np.random.default_rng(seed)
    rows = _join(matches)
    optimiser, step = _compile(recipe)
    layers = _initial_layers(rows, recipe, random)
    state = optimiser.init(layers)
    for _ in range(recipe.steps):
        layers, state = step(layers, state, _draw(rows, recipe, random))
        on_step()
    # What is evaluated is what the file will hold.
    layers = {name: np.asarray(layer, np.float16).astype("f4") for name, layer in layers.items()}
    rates = np.array([_goals_per_min(matches, size) for size in FITTED_TEAM_SIZES])
    return Model(layers, rates)


def _join(matches: Sequence[MatchRows]) -> _Batch:
    parts = [rows.moments for rows in matches] + [rows.touches for rows in matches]
    scorer = np.concatenate([rows.scorer for rows in matches])
    wait_s = np.concatenate([rows.wait_s for rows in matches])
    return _Batch(
        Features(*(np.concatenate(arrays, axis=-2) for arrays in zip(*parts, strict=True))),
        (scorer == np.arange(2)[:, None])[..., None] & (wait_s[:, None] <= _HORIZONS_S),
        np.concatenate([rows.hints for rows in matches], axis=1),
        np.concatenate([rows.scored for rows in matches]),
    )


def _draw(rows: _Batch, recipe: Recipe, random: np.random.Generator) -> _Batch:
    moment_count = rows.scores.shape[1]
    moments = random.integers(moment_count, size=recipe.moments)
    touches = random.integers(len(rows.scored), size=recipe.touches)
    both = np.concatenate([moments, moment_count + touches])
    features = Features(*(part.take(both, axis=-2).astype(np.float32) for part in rows.features))
    # Noise keeps the network from learning rows by heart. The team size gets none, nor does the
    # input that says whether a slot holds a car.
    for inputs in (features.ball[..., : TEAM_SIZE.start], features.cars[..., 1:]):
        inputs += recipe.input_noise * random.standard_normal(inputs.shape, np.float32)
    return _Batch(features, rows.scores[:, moments], rows.hints[:, moments], rows.scored[touches])


def _initial_layers(rows: _Batch, recipe: Recipe, random: np.random.Generator) -> Layers:
    (car_1, car_2), (play_1, play_2) = recipe.car_units, recipe.play_units
    output_count = len(_HORIZONS_S) + rows.hints.shape[-1]
    shapes = {
        "car_1": (rows.features.cars.shape[-1], car_1),
        "car_2": (car_1, car_2),
        "play_1": (rows.features.ball.shape[-1] + 4 * car_2, play_1),
        "play_2": (play_1, play_2),
        "play_3": (play_2, output_count),
        "touch_1": (play_1 + car_2, recipe.touch_units),
        "touch_2": (recipe.touch_units, 1),
    }
    layers = {
        name: random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
        for name, (inputs, outputs) in shapes.items()
    }
    for name, outputs in zip(_OFFSETS, (output_count, 1), strict=True):
        layers[name] = np.zeros((len(FITTED_TEAM_SIZES), outputs), np.float32)
    return layers


@cache
def _compile(recipe: Recipe) -> tuple[Any, Callable[[Layers, Any, _Batch], tuple[Layers, Any]]]:
    """Return the optimiser, and a function that takes one step with it."""
    schedule = optax.warmup_cosine_decay_schedule(
        0, recipe.learning_rate, recipe.steps // 20, recipe.steps
    )
    optimiser = optax.partition(
        {
            "decayed": optax.contrib.muon(schedule, weight_decay=recipe.weight_decay),
            "free": optax.adam(schedule),
        },
        lambda layers: {name: "free" if name in _OFFSETS else "decayed" for name in layers},
    )

    def step(layers: Layers, state: Any, batch: _Batch) -> tuple[Layers, Any]:
        updates, state = optimiser.update(jax.grad(_loss)(layers, batch, recipe), state, layers)
        return optax.apply_updates(layers, updates), state

    return optimiser, jax.jit(step)


def _loss(layers: Layers, batch: _Batch, recipe: Recipe) -> Any:
    features, scores, hints, scored = jax.tree.map(lambda part: part.astype(jnp.float32), batch)
    outputs, xg = forward(jnp, layers, features)
    logits, hinted = jnp.split(outputs[:, : recipe.moments], [len(_HORIZONS_S)], axis=-1)
    # Blue, orange or nobody scores, and nobody's logit is zero.
    total = jnp.logaddexp(jnp.logaddexp(logits[0], logits[1]), 0)
    threat = (total - (logits * scores).sum(axis=0)).mean()
    hint = optax.sigmoid_binary_cross_entropy(hinted, hints).mean()
    touch = optax.sigmoid_binary_cross_entropy(xg[recipe.moments :], scored).mean()
    return threat + recipe.hint_weight * hint + recipe.touch_weight * touch


def _goals_per_min(matches: Sequence[MatchRows], team_size: int) -> float:
    own = [rows for rows in matches if rows.team_size == team_size] or matches
    return sum(rows.goals for rows in own) / sum(rows.minutes for rows in own) / 2
