"""Favouring the textlines beside a key that spells a question's subject.

A value may stand beside its key on the page and far from it in the text, as when a form is read column by column. A
short fine-tuning does not teach a text model that. The constants are in logits, and were fitted on training forms.
"""

import numpy as np

from wukong_reader.documents.words.page_layout import BELOW, NO_LINE, RIGHT
from wukong_reader.networks.tasks.qa.question_marks import stems, subject_stems
from wukong_reader.schema.spans import Spans

MODEL_SHARE, BESIDE, FURTHER_LINE, ELSEWHERE = 0.5, 4.3, -1.3, -1.0
GAP = {RIGHT: -0.75, BELOW: -1.6}  # Each multiplies log(1 + the gap in the key's heights).


def with_places(margins: np.ndarray, spans: Spans, question: str) -> np.ndarray:
    """Return the margins [S] of one page's spans. They are unchanged unless a line of it is the question's key."""
    bonuses = _bonuses(spans, question)[spans.sequence[spans.first]]
    if np.isnan(bonuses).all():
        return margins
    starts_word, ends_word = spans.begin == spans.offsets[spans.first], spans.end == spans.offsets[spans.last + 1] - 1
    ends_line = (np.diff(spans.line, append=-1) != 0)[spans.last] & ends_word
    colons = np.cumsum([0, *(_ends_key(spans.words[word]) for word in spans.sequence.tolist())])
    beside = ~np.isnan(bonuses) & starts_word & ends_line & (colons[spans.last + 1] == colons[spans.first])
    return np.where(
        beside, MODEL_SHARE * margins + bonuses + FURTHER_LINE * (spans.line_counts - 1), margins + ELSEWHERE
    )


def _bonuses(spans: Spans, question: str) -> np.ndarray:
    """Return the bonus of a value that starts at each word, [W]. It is NaN where no key is to the left or above."""
    layout, subject = spans.layouts[0], subject_stems(question)
    bonuses = np.full(len(spans.words), np.nan)
    members = layout.line_words()
    texts = [" ".join(spans.words[word] for word in words) for words in members]
    for key in (line for line, text in enumerate(texts) if subject and subject <= stems(text) <= stems(question)):
        height = max(layout.line_boxes[key, 3] - layout.line_boxes[key, 1], 1e-6)
        for side, weight in GAP.items():
            line = layout.neighbours[key, side]
            if line != NO_LINE and not any(map(_ends_key, texts[line].split())):
                bonus = BESIDE + weight * np.log1p(max(layout.gaps[key, side], 0) / height)
                bonuses[members[line][0]] = np.fmax(bonuses[members[line][0]], bonus)
    return bonuses


def _ends_key(word: str) -> bool:
    return word.endswith((":", "："))
