"""Stories to be scored, with what each was asked to hold."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg_loader.tally import Tally

from ..corpus.files import read_records
from ..corpus.tokenised import untokenised
from ..triple import Triple
from ..words.lexicon import whole_words

MASK = re.compile(r"\[(MALE|FEMALE|NEUTRAL)\]", re.IGNORECASE)  # what published outputs have for a name


@dataclass(frozen=True)
class Sample:
    """One with keywords was told from them. Any other is taken to continue its first sentence."""

    sentences: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    triples: tuple[Triple, ...] = ()
    plot: tuple[str, ...] = ()
    model: str = ""

    @classmethod
    def of(cls, sentences: Sequence[str], fields: Mapping[str, object]) -> "Sample":
        """Return a story with the fields that `--json` gives it. In CSV, keywords have commas between them."""
        typed = fields.get("keywords")
        keywords = _texts(re.split("[,;]", typed) if isinstance(typed, str) else typed)
        triples = tuple(
            Triple(*(str(each.get(part) or "") for part in ("subject", "verb", "object")))
            for each in _listed(fields.get("triples"))
            if isinstance(each, dict)
        )
        return cls(
            tuple(map(untokenised, sentences)),
            keywords,
            triples,
            _texts(fields.get("plot")),
            str(fields.get("model") or ""),
        )

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_samples(path: Path) -> list[Sample]:
    """Return a file's stories: of several splits, the test split."""
    tally = Tally()
    samples = [Sample.of(story.sentences, fields) for story, fields in read_records(path, tally, split="test")]
    if tally.skipped:
        print(f"{path.name}: {tally}", file=sys.stderr)
    return samples


def words(text: str) -> list[str]:
    """Return what every measure counts: the words in lower case, with no punctuation."""
    return spelt_words(text.lower())


def spelt_words(text: str) -> list[str]:
    """Return the words, with each mask as one that is no English: "0male" for "[MALE]"."""
    return whole_words(MASK.sub(r"0\1", text))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _texts(value: object) -> tuple[str, ...]:
    return tuple(each.strip() for each in _listed(value) if isinstance(each, str) and each.strip())
