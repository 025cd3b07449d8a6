"""Slips of grammar that a dependency parse shows. Text is read in lower case, as published outputs are in it."""

import re
from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Token

from ..data import word_list
from ..extraction.phrases import children
from ..words.lexicon import lexicon
from .samples import MASK

VOWEL_SOUND = re.compile(r"(?!uni(?!n|m)|u[bkrst][aeiou]|u\.?[sf]\b|eu|ewe|onc?e\b)[aeiou]|hour|hones|hono|heir|herb")
SINGULAR, PLURAL = frozenset({"he", "she", "it"}), frozenset({"they", "we", "you"})


def find_slips(parser: Language, texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield for each text the names of the rules that it breaks, once for each time."""
    for doc in parser.pipe((MASK.sub("sam", text).lower() for text in texts), batch_size=64):
        yield [name for word in doc[:-1] for name, is_broken in RULES.items() if is_broken(word)]


def _article(word: Token) -> bool:
    """Such as "a apple", "an pear". Before letters and figures either may be right."""
    after = word.nbor()
    is_word = after.is_alpha and len(after) > 2 and re.search("[aeiouy]", after.text[1:])
    is_article = word.text in {"a", "an"} and word.pos_ == "DET"
    return is_article and bool(is_word) and (word.text == "an") != bool(VOWEL_SOUND.match(after.text))


def _doubled(word: Token) -> bool:
    """Such as "to to", "the his"."""
    after, determiners = word.nbor(), word_list("grammar", "determiners") - {"some"}
    is_twice = word.text == after.text and word.is_alpha and word.text not in {"had", "that", "her", "very", "really"}
    return is_twice or (
        word.text in determiners - {"her"} and word.dep_ in {"det", "poss"} and after.text in determiners
    )


def _number(word: Token) -> bool:
    """Such as "a dogs", "these dog"."""
    noun = word.head
    if word.dep_ != "det" or noun.i - word.i > 2 or children(noun, {"nummod", "case"}) or word.nbor().text == "few":
        return False
    is_plural = noun.tag_ == "NNS" and noun.text != noun.lemma_
    return (
        is_plural if word.text in {"a", "an", "this", "each"} else word.text in {"these", "those"} and noun.tag_ == "NN"
    )


def _agreement(word: Token) -> bool:
    """Such as "they was", "he have", and a verb left in its base form: "she buy a car"."""
    if word.dep_ not in {"nsubj", "nsubjpass"} or word.head.dep_ != "ROOT" or children(word, {"conj"}):
        return False
    verb = next(iter(children(word.head, {"aux", "auxpass"})), word.head)
    if word.text in PLURAL or (word.tag_ == "NNS" and word.text != word.lemma_):
        return verb.tag_ == "VBZ" or verb.text == "was"
    is_base = verb.tag_ in {"VB", "VBP"} and verb.text not in word_list("grammar", "unchanged_in_past")
    return word.text in SINGULAR and (is_base or verb.text == "were")


def _verb_form(word: Token) -> bool:
    """Such as "didn't went", "could goes", "wanted to went"."""
    after = word.nbor()
    if word.text == "to" and after.tag_ in {"VB", "VBD"}:  # the tagger expects a base form here, whatever stands there
        return after.is_alpha and not {after.text, "be"} & {*lexicon().lemmas(after.text)}
    takes_base = word.dep_ == "aux" and (word.tag_ in {"MD", "TO"} or word.lemma_ == "do")
    if not takes_base or any(other.i > word.i for other in children(word.head, {"aux", "auxpass"})):
        return False
    return word.head.tag_ in {"VBD", "VBZ", "VBN"} and word.head.text != word.head.lemma_


def _cut_short(word: Token) -> bool:
    """Such as "He went to the."."""
    return word.text in {"the", "an", "and", "but", "my", "their", "your", "very"} and word.nbor().text in ".!?"


RULES: dict[str, Callable[[Token], bool]] = {
    "a or an": _article,
    "doubled word": _doubled,
    "number": _number,
    "agreement": _agreement,
    "verb form": _verb_form,
    "cut short": _cut_short,
}
