"""The decide stage. This is the only place that gives a prediction its verdict."""

from dataclasses import replace

from wukong_reader.engine.reading import Prediction
from wukong_reader.results import Result
from wukong_reader.trust.gate import Gate


def decide(prediction: Prediction, gate: Gate | None) -> Result:
    """Return the result that a user gets. Any reason sends the file to review, and only a gate can accept it."""
    result = prediction.confident
    if gate is None:
        return replace(result, verdict="review" if result.reasons else "uncalibrated")
    result = gate.assess(result, prediction.evidence, prediction.judged)
    return replace(result, verdict="review" if result.reasons or not prediction.evidence else "accept")
