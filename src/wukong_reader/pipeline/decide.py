"""The decide stage. This is the only place that gives a prediction its verdict."""

from dataclasses import replace

from wukong_reader.extraction.acceptance import Acceptance
from wukong_reader.extraction.accepting import accept_values
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.ood.gate import Gate
from wukong_reader.results import Reason, Result


def decide(prediction: Prediction, gate: Gate | None, acceptance: Acceptance | None = None) -> Result:
    """Return the result that a user gets. Any reason sends the file to review, and only a gate can accept it."""
    result = prediction.confident
    if gate:
        result = gate.assess(result, prediction.evidence, prediction.judged)
    # The thresholds hold only for pages like the tested ones, and nothing but a gate can tell those.
    result = accept_values(result, acceptance if gate else None)
    warned = [Reason(warning.code, page.number, warning.message) for page in result.pages for warning in page.warnings]
    result = replace(result, reasons=[*dict.fromkeys(warned), *result.reasons])
    if gate is None:
        return replace(result, verdict="review" if result.reasons else "uncalibrated")
    return replace(result, verdict="review" if result.reasons or not prediction.evidence else "accept")
