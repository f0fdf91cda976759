"""The short list of a choice: its likeliest options, by the sources' opinions and by the places that print one."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from wukong_reader.extraction.boosting import SCORE
from wukong_reader.extraction.candidates import PROPOSED
from wukong_reader.extraction.evidence.base import Features, Opinion
from wukong_reader.extraction.rows import Nearby
from wukong_reader.extraction.scored import Scored, Views
from wukong_reader.extraction.shortlists.shortlist import Option, Shortlist, with_none
from wukong_reader.metrics.probabilities import softmax
from wukong_reader.schema.kinds import ValueKind

OPTIONS = 6
FLOOR = 0.003  # No one opinion rules an option out.
MIN_SHOWN = 0.3  # A place that prints an option is shown if it has this probability.
PRINTED = "printed"
SUGGESTED = "suggested"


def choice_lists(scored: Scored, slot: int) -> list[Shortlist]:
    """Return a field's one list, or if it may have several options, a list for each."""
    members = np.arange(len(scored.candidates.sets[slot].spans))
    opinions = _opinions(scored, slot, members, scored.field_views[slot].joint, None)
    kind = scored.slots.all[slot].kind

    def first_word_for(option: str) -> list[int]:
        words = enumerate(scored.candidates.spans.words)
        return list(islice((index for index, word in words if kind.speaks_for(word, option)), 1))

    if suggestions := kind.suggestions(scored.candidates.text, scored.candidates.signs):
        shares = softmax(np.array([*suggestions.values(), 0.0])).tolist()
        opinions[SUGGESTED] = Opinion(dict(zip([*suggestions, None], shares, strict=True)), first_word_for)
    ranked = _ranked(kind, opinions)
    if scored.slots.all[slot].spec.several and ranked:
        return [_list(scored, slot, [option], opinions) for option in ranked]
    return [_list(scored, slot, ranked[:OPTIONS], opinions)]


def row_choice_list(scored: Scored, slot: int, nearby: Nearby, anchor: int) -> Shortlist:
    """Return the list of a cell, in the row that the word `anchor` marks."""
    joint = scored.cell_views(slot, nearby).joint
    opinions = _opinions(scored, slot, nearby.members, joint, scored.candidates.row_words(anchor))
    return _list(scored, slot, _ranked(scored.slots.all[slot].kind, opinions)[:OPTIONS], opinions)


def _opinions(
    scored: Scored, slot: int, members: np.ndarray, joint: np.ndarray, words: Sequence[int] | None
) -> dict[str, Opinion]:
    """The first is that of the `members` [C] which print an option, given their probabilities [C + 1]."""
    candidates = scored.candidates
    found = candidates.sets[slot]
    printed: dict[str | None, float] = {None: float(joint[-1])}
    places: dict[str, list[int]] = {}
    for index in np.argsort(-joint[:-1], kind="stable").tolist():
        span = int(found.spans[members[index]])
        option = found.read.values[span]
        printed[option] = printed.get(option, 0) + float(joint[index])
        places.setdefault(option, candidates.spans.words_of(span).tolist())
    opinions = {PRINTED: Opinion(printed, lambda option: places.get(option, ()))}
    for name, scores in scored.every_source.items():
        if opinion := scores.opinion(slot, words):
            opinions[name] = opinion
    return opinions


def _ranked(kind: ValueKind, opinions: Mapping[str, Opinion]) -> list[str]:
    named = {option for opinion in opinions.values() for option in opinion.probabilities if option}
    options = sorted(filter(kind.is_parsed, named))
    logs = np.sum([_logs(name, opinion, options) for name, opinion in opinions.items()], 0)
    return [options[index] for index in np.argsort(-logs[:-1], kind="stable").tolist()]


def _logs(name: str, opinion: Opinion, options: Sequence[str]) -> np.ndarray:
    """Return the log-probabilities of the options and of "none". That none is printed speaks against no option."""
    probabilities = np.array([opinion.probabilities.get(option, 0.0) for option in (*options, None)])
    if name in (PRINTED, SUGGESTED):
        probabilities[:-1] += probabilities[-1]
    return np.log(probabilities + FLOOR)


def _list(scored: Scored, slot: int, options: Sequence[str], opinions: Mapping[str, Opinion]) -> Shortlist:
    logs = {name: _logs(name, opinion, options) for name, opinion in opinions.items()}
    if scored.slots.all[slot].spec.several:
        # "None" is here that this one option is not among the answers.
        logs = {name: np.append(of_source[:-1], np.log(1 / OPTIONS)) for name, of_source in logs.items()}
    joint = softmax(np.sum(list(logs.values()), 0))
    # Each choice has weights of its own, since one is printed and another is not.
    facts: Features = {f"{SCORE}choice_{slot}.{name}": of_source - of_source.max() for name, of_source in logs.items()}
    facts[f"{SCORE}choice_{slot}.is_none"] = np.arange(len(joint)) == len(options)
    for name, opinion in opinions.items():
        facts[f"choice.{name}"] = np.array([opinion.probabilities.get(option, 0.0) for option in (*options, None)])
    listed = [
        _option(scored, option, opinions, is_likely=share > FLOOR)
        for option, share in zip(options, joint, strict=False)
    ]
    return with_none(scored, slot, listed, Views(joint, {}), facts, {})


def _option(scored: Scored, option: str, opinions: Mapping[str, Opinion], is_likely: bool) -> Option:
    """An option that is printed shows that place, and any other the words that speak for it most."""
    words: Sequence[int] = ()
    printed = opinions[PRINTED]
    for name in sorted(opinions, key=lambda name: name not in (PRINTED, SUGGESTED)) if is_likely else ():
        is_beside_the_point = (
            name == PRINTED and SUGGESTED not in opinions and printed.probabilities.get(option, 0) < MIN_SHOWN
        )
        if not is_beside_the_point:
            words = words or opinions[name].words_for(option)
    return Option(PROPOSED, scored.candidates.words_as_value(option, words), True)
