"""Where text has spaces."""

import re
from collections.abc import Iterable

# Chinese and Japanese, and their punctuation, are written without spaces. Each such character counts as a word.
UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff1f\U00020000-\U000323af]")
_SPACE_BETWEEN_UNSPACED = re.compile(f"(?<={UNSPACED.pattern}) (?={UNSPACED.pattern})")


def join_words(words: Iterable[str]) -> str:
    return _SPACE_BETWEEN_UNSPACED.sub("", " ".join(words))
