"""The sources of evidence that every fields model has. A new one is a file here and a line in `SOURCES`.

The encoder is not listed: it needs a network, so whoever runs that supplies it for each document.
"""

from wukong_reader.extraction.evidence.base import Evidence, Scores
from wukong_reader.extraction.evidence.classifier import ClassifierEvidence
from wukong_reader.extraction.evidence.linear import LINEAR, LinearEvidence
from wukong_reader.extraction.evidence.names import NameEvidence
from wukong_reader.extraction.evidence.sender import SENDER, SenderEvidence

__all__ = ["SOURCES", "Evidence", "Scores"]

# A model stores these names. A source sees the scores of those above it.
SOURCES: dict[str, type[Evidence]] = {
    LINEAR: LinearEvidence,
    SENDER: SenderEvidence,
    "classifier": ClassifierEvidence,
    "names": NameEvidence,
}
