"""One system's row of the table."""

from collections.abc import Sequence

from spacy.language import Language

from ..realizing.telling import event_told, find_sentence
from ..words.keywords import understand
from ..words.lexicon import lexicon
from ..words.mentions import mentions
from .cases import Case
from .grammar import find_slips
from .measures import Score, bleu, distinct, repetition, share
from .samples import Sample

# Each measure's key in JSON, and its heading.
MEASURES = {
    "bleu_1": "BLEU-1",
    "bleu_2": "BLEU-2",
    "bleu_1_continuation": "BLEU-1, rest",
    "bleu_2_continuation": "BLEU-2, rest",
    "distinct_4": "Distinct-4",
    "repetition_4": "Repetition-4",
    "keyword_coverage": "Keywords",
    "triples_told": "Triples told",
    "enriched_coverage": "Enriched words",
    "events_told": "Events told",
    "grammar": "Grammar",
    "words": "Words",
}


def score(cases: Sequence[Case], system: str | None, parser: Language) -> dict[str, Score]:
    """Return the measures that apply to a system's stories, or with None to the references."""
    samples = [case.outputs[system] if system else case.reference for case in cases]
    stories = [case.words(sample.text) for case, sample in zip(cases, samples, strict=True)]
    scores = {
        "distinct_4": distinct(stories),
        "repetition_4": repetition(stories),
        "keyword_coverage": share([_held(each, [word.form for word in understand(each.keywords)]) for each in samples]),
        "triples_told": share([_triples_told(sample) for sample in samples]),
        "enriched_coverage": share([_held(sample, _enriched(sample)) for sample in samples]),
        "events_told": share([_events_told(sample) for sample in samples]),
        "grammar": share([(not slips, 1) for slips in find_slips(parser, (sample.text for sample in samples))]),
        "words": share([(len(story), 1) for story in stories], scale=1),
    }
    given = {"": 0} if any(sample.keywords for sample in samples) else {"": 0, "_continuation": 1}
    for suffix, start in given.items() if system else ():
        own, wanted = (
            [case.words(" ".join(sample.sentences[start:])) for case, sample in zip(cases, each, strict=True)]
            for each in (samples, [case.reference for case in cases])
        )
        scores |= {f"bleu_{order}{suffix}": bleu(own, wanted, order) for order in (1, 2)}
    return {name: found for name in MEASURES if (found := scores.get(name))}


def _held(sample: Sample, phrases: Sequence[str]) -> tuple[int, int]:
    return sum(mentions(sample.text, phrase) for phrase in phrases), len(phrases)


def _enriched(sample: Sample) -> list[str]:
    """Return the words that the plan added to the keywords, but for the name of its character."""
    parts = (part for triple in sample.triples for part in (triple.subject, triple.verb, triple.object))
    added = {word for part in parts if not lexicon().is_person(part) for word in lexicon().content(part)}
    return [word for word in added if not mentions(" . ".join(sample.keywords), word)]


def _triples_told(sample: Sample) -> tuple[int, int]:
    return sum(find_sentence(triple, sample.sentences) is not None for triple in sample.triples), len(sample.triples)


def _events_told(sample: Sample) -> tuple[int, int]:
    pairs = zip(sample.plot, sample.sentences[1:], strict=False)
    return sum(event_told(event, sentence) == 1 for event, sentence in pairs), len(sample.plot)
