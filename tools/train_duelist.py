"""Trains charts/duelist.onnx by policy gradient. Needs numpy and onnx.

The rules of the duel are those of charts/duelist.yaml and of the `duel` example.
"""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[np.float64]

STRIKE, BLOCK, REST = range(3)
SCALE = np.array([0.1, 0.1, 0.2, 1.0])
HIDDEN, DUELS, TURNS, ROUNDS = 16, 512, 30, 300


def gradients(weights: list[Array], rng: np.random.Generator) -> tuple[list[Array], float]:
    """Plays a batch of duels, and returns the way to win more of them and the share won."""
    w1, b1, w2, b2 = weights
    hp, foe_hp, stamina = (np.full(DUELS, start) for start in (10.0, 12.0, 6.0))
    turns = []
    for _ in range(TURNS):
        live = (hp > 0) & (foe_hp > 0)
        winds_up = rng.random(DUELS) < 0.35
        inputs = np.stack([hp, foe_hp, stamina, winds_up], axis=1) * SCALE
        hidden = np.tanh(inputs @ w1 + b1)
        odds = np.exp(hidden @ w2 + b2)
        odds[stamina < 2, STRIKE] = 0
        odds /= odds.sum(axis=1, keepdims=True)
        move = (rng.random((DUELS, 1)) > odds.cumsum(axis=1)).sum(axis=1).clip(0, REST)
        turns.append((inputs, hidden, (np.eye(3)[move] - odds) * live[:, None]))

        foe_hp -= 2 * (live & (move == STRIKE))
        stamina = np.minimum(stamina - 2 * (move == STRIKE) + 3 * (move == REST), 6)
        damage = np.where(winds_up, 4 * (move != BLOCK), rng.random(DUELS) < 0.6)
        hp -= damage * (live & (foe_hp > 0))

    reward = (foe_hp <= 0) - foe_hp / 24
    inputs, hidden, error = (np.concatenate(part) for part in zip(*turns))
    error *= np.tile(reward - reward.mean(), TURNS)[:, None] / DUELS
    back = error @ w2.T * (1 - hidden**2)
    steps = [inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
    return steps, float((foe_hp <= 0).mean())


def export(weights: list[Array], path: Path) -> None:
    """Writes the network, with the scaling of its inputs folded into the first layer."""
    folded = [weights[0] * SCALE[:, None], *weights[1:]]
    graph = helper.make_graph(
        [
            helper.make_node("Gemm", ["inputs", "w1", "b1"], ["sums"]),
            helper.make_node("Tanh", ["sums"], ["hidden"]),
            helper.make_node("Gemm", ["hidden", "w2", "b2"], ["scores"]),
        ],
        "duelist",
        [helper.make_tensor_value_info("inputs", TensorProto.FLOAT, ["batch", 4])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["batch", 3])],
        [
            numpy_helper.from_array(values.astype(np.float32), name)
            for values, name in zip(folded, ["w1", "b1", "w2", "b2"])
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model)
    onnx.save(model, path)


def main() -> None:
    rng = np.random.default_rng(1)
    shapes = [(4, HIDDEN), (HIDDEN,), (HIDDEN, 3), (3,)]
    weights = [rng.normal(0, 0.3, shape) for shape in shapes]
    for round_number in range(ROUNDS + 1):
        steps, won = gradients(weights, rng)
        for values, step in zip(weights, steps):
            values += 0.3 * step
        if round_number % 50 == 0:
            print(f"round {round_number}: {won:.0%} won")
    export(weights, Path(__file__).parent.parent / "charts" / "duelist.onnx")


if __name__ == "__main__":
    main()
