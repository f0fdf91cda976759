"""The stages of reading, put together once for `read`, `evaluate`, training's validation and the class filter.

Load and OCR give a file's pages their words. Prepare puts the words in the form that the model was trained on.
Predict runs the model, and decide gives the verdict. A data set's documents arrive loaded and prepared.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wukong_reader.datasets.rescanned import rescan
from wukong_reader.documents.load import Source, load_document
from wukong_reader.engine.reading import ReadingModel
from wukong_reader.page import Answer, Document
from wukong_reader.results import Result
from wukong_reader.trust.acceptance import Acceptance
from wukong_reader.trust.decide import decide
from wukong_reader.trust.gate import Gate
from wukong_reader.words.preparing import prepare_words


@dataclass(frozen=True)
class Pipeline:
    model: ReadingModel
    gate: Gate | None = None
    acceptance: Acceptance | None = None

    def read_file(self, file: Source, ocr: str | Path, questions: Sequence[str], name: str | None = None) -> Result:
        document = load_document(file, ocr, name)
        return self.read(replace(document, answers=[Answer(question, None, None, None) for question in questions]))

    def read(self, document: Document) -> Result:
        """Take a document that has its words through prepare, predict and decide."""
        return decide(self.model.predict(self.prepare(document)), self.gate, self.acceptance)

    def prepare(self, document: Document) -> Document:
        return prepare_words(document, self.model.recipe.data)

    def read_labelled(self, documents: Iterable[Document], from_scans: bool = False) -> list[tuple[Document, Result]]:
        """Return each of a data set's documents with its result, to be scored. mAP needs the weak regions, too."""
        pairs = []
        for gold in documents:
            prediction = self.model.predict(self.prepare(rescan(gold)) if from_scans else gold)
            pairs.append(
                (gold, replace(decide(prediction, self.gate, self.acceptance), regions=prediction.result.regions))
            )
        return pairs
