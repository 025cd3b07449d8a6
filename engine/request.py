"""Checks on what a user asks for. They run at once, before the graph or a model is opened."""

import re
import secrets
import unicodedata
from collections.abc import Mapping, Sequence

from kg_loader.errors import InputError

from .data import word_list
from .realizing.brief import SENTENCES
from .triple import SOMEONE, Triple
from .words.sentences import closed, split_sentences

MAX_KEYWORDS = 12
MAX_TRIPLES = 8
MAX_CHARACTERS = 80
MAX_SENTENCE = 500  # characters
STRATEGIES = {"story": 4, "sentence": 1, "double": 2}  # how many events are written from one schema
LENGTHS = range(3, 11)  # in sentences
MAX_DRAFTS = 64
MAX_SEED = 2**32 - 1
SPECIAL_TOKEN = re.compile(r"<\|.*\|>")

TripleLike = Triple | str | Sequence[str]
EventsLike = Mapping[int, str] | Sequence[str]


def check_keywords(keywords: str | Sequence[str]) -> list[str]:
    """Return the keywords, split at commas and semicolons. A lone string with neither is split at spaces."""
    if isinstance(keywords, str):
        keywords = [keywords] if re.search("[,;\n\t]", keywords) else keywords.split()
    if not all(isinstance(keyword, str) for keyword in keywords):
        raise InputError("a keyword is not text: give a list of strings")
    parts = [part for keyword in keywords for part in split_keywords(keyword)]
    if not 1 <= len(parts) <= MAX_KEYWORDS:
        raise InputError(f"{len(parts) or 'no'} keywords were given: give 1 to {MAX_KEYWORDS}")
    return [_check_text(part, "keyword") for part in parts]


def split_keywords(text: str) -> list[str]:
    """Return the parts between commas, semicolons, tabs and line ends. The comma of "1,000" separates nothing."""
    return [part for part in re.split(r"[;\n\t]|(?<!\d),|,(?!\d{3})", text) if part.strip()]


def check_triples(triples: Sequence[TripleLike]) -> list[Triple]:
    """Return triples given as `Triple`, as "subject,verb,object" or as a tuple. The object may be left out."""
    if isinstance(triples, str | Triple):
        triples = [triples]
    if len(triples) > MAX_TRIPLES:
        raise InputError(f"{len(triples)} triples were given: give at most {MAX_TRIPLES}")
    return list(dict.fromkeys(map(_check_triple, triples)))


def keywords_of(triples: Sequence[Triple]) -> list[str]:
    """Return keywords for triples that came with none: their subjects and objects."""
    parts = dict.fromkeys(part for triple in triples for part in (triple.subject, triple.object) if part)
    named = [part for part in parts if part.lower() not in {SOMEONE, *word_list("grammar", "function_words")}]
    return named[:MAX_KEYWORDS] or [triple.verb for triple in triples]


def check_sentence(sentence: str, what: str = "first sentence") -> str:
    """Return a sentence as it was typed, less the white space around it."""
    if not isinstance(sentence, str):
        raise InputError(f"the {what} is not text: give a string")
    if len(text := sentence.strip()) > MAX_SENTENCE:
        raise InputError(f"the {what} has {len(text):,} characters: give at most {MAX_SENTENCE}")
    _check_signs(" ".join(text.split()), what)
    return text


def check_events(events: EventsLike, length: int = SENTENCES) -> dict[int, str]:
    """Return events by their sentence's number. In a list, "4=win a prize" has one; the rest fill the free places."""
    places = range(2, length + 1)
    listed = [f"{number}={text}" for number, text in events.items()] if isinstance(events, Mapping) else events
    listed = [listed] if isinstance(listed, str) else listed or ()
    if len(listed) > len(places) or not all(isinstance(text, str) for text in listed):
        raise InputError(f"give at most {len(places)} events, each as text")
    fixed, loose = {}, []
    for text in listed:
        if not (numbered := re.fullmatch(r"\s*(-?\d{1,9})\s*(?:=|:(?!\d))(.*)", text, re.DOTALL)):
            loose.append(text)
        elif (number := int(numbered[1])) not in places or number in fixed:
            raise InputError(f"an event is for sentence {number}: give one each for sentences 2 to {length}")
        else:
            fixed[number] = numbered[2]
    fixed |= zip([number for number in places if number not in fixed], loose, strict=False)
    return {number: _check_text(fixed[number], "plot event") for number in sorted(fixed)}


def check_kept(kept: Mapping[int, str], length: int) -> dict[int, str]:
    """Return the sentences that a story keeps, by their index from 0."""
    if not isinstance(kept, Mapping) or any(index not in range(length) for index in kept):
        raise InputError(f"a kept sentence needs its index, from 0 to {length - 1}: give {{0: 'Tom left.'}}")
    if len(kept) == length:
        raise InputError("every sentence is kept: leave one to be written")
    texts = {index: closed(" ".join(check_sentence(kept[index], "kept sentence").split())) for index in sorted(kept)}
    if several := [text for text in texts.values() if len(split_sentences(text)) > 1]:
        raise InputError(f"{several[0]!r} is more than one sentence: keep each by itself")
    return texts


def check_strategy(strategy: str) -> str:
    """Return the name of a way to write a plot."""
    if strategy not in STRATEGIES:
        raise InputError(f"there is no strategy {strategy!r}: choose one of {', '.join(STRATEGIES)}")
    return strategy


def check_seed(seed: int | None) -> int:
    """Return the seed, or a new one for None."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not isinstance(seed, int) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed {seed!r} is out of range: give a whole number from 0 to {MAX_SEED}")
    return seed


def check_length(sentences: int) -> int:
    """Return the number of a story's sentences."""
    if not isinstance(sentences, int) or sentences not in LENGTHS:
        raise InputError(f"{sentences!r} sentences were asked for: ask for {LENGTHS[0]} to {LENGTHS[-1]}")
    return sentences


def check_drafts(drafts: int) -> int:
    """Return the number of candidates for each sentence."""
    if not 1 <= drafts <= MAX_DRAFTS:
        raise InputError(f"{drafts} drafts were asked for: ask for 1 to {MAX_DRAFTS}")
    return drafts


def _check_triple(triple: TripleLike) -> Triple:
    parts = [triple.subject, triple.verb, triple.object] if isinstance(triple, Triple) else triple
    parts = re.split("[,;]", parts) if isinstance(parts, str) else parts
    if (
        not isinstance(parts, Sequence)
        or len(parts) not in (2, 3)
        or not all(isinstance(part, str) for part in parts)
        or not all(map(str.strip, parts[:2]))
    ):
        raise InputError(f"{str(triple)[:MAX_CHARACTERS]!r} is not a triple: write subject,verb,object")
    return Triple(*(_check_text(part, "part of a triple") for part in parts if part.strip()))


def _check_text(typed: str, what: str) -> str:
    """Return the text without the spaces, quotes and stops around it."""
    if len(typed.strip()) > MAX_CHARACTERS:
        raise InputError(f"a {what} has {len(typed.strip()):,} characters: give at most {MAX_CHARACTERS}")
    text = "".join(sign for sign in " ".join(typed.split()) if unicodedata.category(sign) != "Cf")
    _check_signs(text, what)
    text = unicodedata.normalize("NFC", text).strip()
    if quoted := re.fullmatch(r"""["“'‘](.*)["”'’]""", text):
        text = quoted[1]
    bare = text.strip(" !?:").rstrip(" .!?:")
    text = f"{bare}." if text.endswith(".") and bare.lower() in word_list("grammar", "abbreviations") else bare
    if len(split_sentences(text)) > 1:
        raise InputError(f"the {what} {text!r} is more than one sentence: give a word or a phrase")
    return text


def _check_signs(text: str, what: str) -> None:
    if any(unicodedata.category(sign) in {"Cc", "Cs"} or sign == "\ufffd" for sign in text):
        raise InputError(f"the {what} {text!a} holds a control character or broken UTF-8: type it again")
    if SPECIAL_TOKEN.search(text):
        raise InputError(f"the {what} {text!r} holds a language model's own marker: use ordinary words")
    if not any(sign.isalnum() for sign in text):
        raise InputError(f"the {what} {text!r} has no letter or digit: use words")
