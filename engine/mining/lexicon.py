"""How stories use words: counts, inflections, and vectors that put words of one situation close together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..extraction.phrases import base_form, noun_name
from ..extraction.pronouns import resolve

PARTS = {"NOUN": 0, "VERB": 1, "AUX": 1, "ADJ": 2, "PROPN": 4}  # the columns of `uses`; 3 is any other
MIN_STORIES = 2
MIN_FOR_VECTOR = 4
WIDTH = 128


def mine_lexicon(stories: Iterable[Sequence[Doc]], path: Path) -> None:
    """Write the file that `words.lexicon` reads."""
    uses: dict[str, list[int]] = defaultdict(lambda: [0] * 5)
    positions: dict[str, list[float]] = defaultdict(list)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    capitals: dict[str, list[bool]] = defaultdict(list)
    characters: Counter[str] = Counter()
    bags = []
    for story in stories:
        people = {token for token, referent in resolve(story).items() if referent.named and referent.kind == "person"}
        characters.update({token.text for token in people if token.pos_ == "PROPN" and token.is_title})
        bag: dict[str, float] = {}
        for index, sentence in enumerate(story):
            for token in sentence:
                if not token.is_alpha or (token.pos_ == "PROPN" and token in people):
                    continue
                lemma = base_form(token)
                if token.pos_ != "PROPN":  # or the Giants would make "giants" a word of its own
                    forms[token.lower_][lemma] += 1
                if token.i > 0:
                    capitals[lemma].append(not token.is_lower)
                is_head = token.pos_ in {"NOUN", "PROPN"} and token.dep_ != "compound"
                for word in dict.fromkeys([lemma, noun_name(token).lower() if is_head else lemma]):
                    uses[word][PARTS.get(token.pos_, 3)] += 1
                    bag.setdefault(word, index / max(len(story) - 1, 1))
        for word, position in bag.items():
            positions[word].append(position)
        bags.append(list(bag))
    words = sorted(
        (word for word in positions if len(positions[word]) >= MIN_STORIES), key=lambda w: (-len(positions[w]), w)
    )
    known = set(words)
    readings = {form: [lemma for lemma in _readings(form, forms[form]) if lemma in known] for form in sorted(forms)}
    lines = [" ".join([form, *lemmas]) for form, lemmas in readings.items() if lemmas and lemmas != [form]]
    # A place is taken for a character now and then ("Paris was lovely"), but is mostly not.
    names = [name for name, count in characters.items() if count >= max(MIN_STORIES, len(positions[name.lower()]))]
    np.savez_compressed(
        path,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        forms=np.frombuffer("\n".join(lines).encode(), np.uint8),
        people=np.frombuffer("\n".join(sorted(names)).encode(), np.uint8),
        capitals=np.array([np.mean(capitals[word] or [False]) for word in words], np.float16),
        stories=np.array([len(positions[word]) for word in words], np.int32),
        uses=np.array([uses[word] for word in words], np.int32),
        positions=np.array([np.mean(positions[word]) for word in words], np.float16),
        vectors=_vectors([word for word in words if len(positions[word]) >= MIN_FOR_VECTOR], bags),
    )


def _readings(form: str, lemmas: Counter[str]) -> list[str]:
    """Return a form's lemmas, first the one that someone typing it as a keyword means: "rose" before "rise"."""
    # A rare reading is the tagger's slip.
    usual = [lemma for lemma, count in lemmas.most_common() if count >= 0.05 * lemmas.total()]
    return sorted(usual, key=lambda lemma: lemma != form) if lemmas[form] >= 0.2 * lemmas.total() else usual


def _vectors(words: list[str], bags: list[list[str]]) -> NDArray[np.int8]:
    """Return the leading singular vectors of the words' positive pointwise mutual information within stories."""
    index = {word: number for number, word in enumerate(words)}
    together = np.zeros((len(words), len(words)), np.float32)
    for bag in bags:
        present = [index[word] for word in bag if word in index]
        together[np.ix_(present, present)] += 1
    np.fill_diagonal(together, 0)
    counts = torch.from_numpy(together)
    totals = counts.sum(1).clamp_min(1)
    contexts = totals**0.75 / (totals**0.75).sum()  # flattened, or rare words would seem to go with everything
    information = counts.div_(totals[:, None]).div_(contexts).log_().clamp_min_(0)
    torch.manual_seed(0)
    left, values, _ = torch.svd_lowrank(information, q=min(WIDTH + 32, len(words)), niter=3)
    vectors = (left * values.sqrt())[:, 1 : WIDTH + 1]  # the first direction is only frequency
    scaled = vectors / vectors.abs().amax(1, keepdim=True).clamp_min(1e-9) * 31  # six bits are enough, and pack well
    return scaled.round().numpy().astype(np.int8)
