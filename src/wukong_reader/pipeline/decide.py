"""The decide stage. This is the only place that gives a prediction its verdict."""

from dataclasses import replace

from wukong_reader.extraction.acceptance import Acceptance, accept_values
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.ood.gate import Gate
from wukong_reader.results import Reason, Result


def decide(prediction: Prediction, gate: Gate | None, acceptance: Acceptance | None = None) -> Result:
    """Return the result that a user gets. Any reason sends the file to review, and only a gate can accept it."""
    result = prediction.confident
    warned = [Reason(warning.code, page.number, warning.message) for page in result.pages for warning in page.warnings]
    if warned:
        # The right value may be among the words that were lost, so none is accepted, on any page.
        result, acceptance = replace(result, reasons=[*dict.fromkeys(warned), *result.reasons]), None
    result = accept_values(gate.assess(result, prediction.evidence, prediction.judged) if gate else result, acceptance)
    if gate is None:
        return replace(result, verdict="review" if result.reasons else "uncalibrated")
    return replace(result, verdict="review" if result.reasons or not prediction.evidence else "accept")
