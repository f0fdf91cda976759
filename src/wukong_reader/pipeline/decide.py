"""The decide stage. This is the only place that gives a prediction its verdict."""

from dataclasses import replace

from wukong_reader.extraction.acceptance import Acceptance
from wukong_reader.extraction.accepting import accept_values, is_settled
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.ood.gate import Gate
from wukong_reader.results import Reason, Result


def decide(prediction: Prediction, gate: Gate | None, acceptance: Acceptance | None = None) -> Result:
    """Return the result that a user gets. Any reason sends the file to review.

    Only a gate can accept a file, unless it is an e-invoice whose XML has vouched for every value.
    """
    result = prediction.confident
    needs_gate = not is_settled(result)
    if gate:
        assessed = gate.assess(result, prediction.evidence, prediction.judged)
        # It says nothing about the XML's values that the page drawn from them is unfamiliar.
        is_read_from_xml = result.is_only_xml and any(value.accepted for value in result.fields.values())
        result = assessed if needs_gate and not is_read_from_xml else replace(assessed, reasons=result.reasons)
    # The thresholds hold only for pages like the tested ones, and nothing but a gate can tell those.
    # The page that is drawn for an XML file shows only a part of it, so no test holds for that.
    result = accept_values(result, acceptance if gate and not result.is_only_xml else None)
    warned = [Reason(warning.code, page.number, warning.message) for page in result.pages for warning in page.warnings]
    result = replace(result, reasons=[*dict.fromkeys(warned), *result.reasons])
    if gate is None and needs_gate:
        return replace(result, verdict="review" if result.reasons else "uncalibrated")
    return replace(result, verdict="review" if result.reasons or not prediction.evidence else "accept")
