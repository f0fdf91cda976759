"""The stages of reading, put together once for `read`, `evaluate`, training's validation and the class filter.

Load and OCR give a file's pages their words. Prepare puts the words in the form that the model was trained on.
Predict runs the model, and decide gives the verdict. A data set's documents arrive loaded and prepared.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wukong_reader.datasets.rescanned import rescan
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.documents.words.packed_pages import PackedPages
from wukong_reader.documents.words.preparing import prepare_words
from wukong_reader.extraction.acceptance import Acceptance
from wukong_reader.networks.engine.predictor import Predictor
from wukong_reader.networks.engine.shared_reading import Read, read_shared
from wukong_reader.ood.gate import Gate
from wukong_reader.page import Answer, Document
from wukong_reader.pipeline.decide import decide
from wukong_reader.results import Reason, Result


@dataclass(frozen=True)
class Pipeline:
    model: Predictor
    gate: Gate | None = None
    acceptance: Acceptance | None = None

    def ask(self, document: Document, questions: Sequence[str]) -> Result:
        return self.read(replace(document, answers=[Answer(question, None, None, None) for question in questions]))

    def read(self, document: Document, doubts: Sequence[Reason] = ()) -> Result:
        """Take a document that has its words through prepare, predict and decide.

        `doubts` are about its pages or its type. The thresholds were tested on whole documents of the model's own type,
        so with any doubt they accept nothing.
        """
        prediction = self.model.predict(self.prepare(document))
        if not doubts:
            return decide(prediction, self.gate, self.acceptance)
        codes = {doubt.code for doubt in doubts}
        reasons = [*doubts, *(reason for reason in prediction.result.reasons if reason.code not in codes)]
        return decide(replace(prediction, result=replace(prediction.result, reasons=reasons)), self.gate)

    def prepare(self, document: Document) -> Document:
        return prepare_words(document, self.model.recipe.data)

    def read_labelled(
        self,
        documents: Sequence[Document],
        skipped: Skipped,
        from_scans: bool = False,
        with_pages: bool = False,
        leave_out: Callable[[Document], bool] | None = None,
    ) -> list[tuple[Document, Result]]:
        """Return each of a data set's documents with its result, to be scored. The ranks share the work.

        Scores need no pages, and a large split's would fill the memory, so they are kept only `with_pages`.
        """

        def pair(read: Read) -> tuple[Document, Result]:
            gold, prediction = read.document, self.model.decode(read.shown, read.pages)
            result = decide(prediction, self.gate, self.acceptance)
            pages = PackedPages(gold.pages) if with_pages else ()
            read_pages = PackedPages(result.pages) if with_pages and from_scans else pages
            # mAP needs the weak regions, too.
            return replace(gold, pages=pages), replace(result, pages=read_pages, regions=prediction.result.regions)

        def show(gold: Document) -> Document | None:
            if leave_out and leave_out(gold):
                return None
            return self.prepare(rescan(gold)) if from_scans else gold

        return list(read_shared(self.model, documents, skipped, "scoring", pair, show).values())
