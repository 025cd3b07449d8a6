"""Checks on what a user asks for. They run at once, before the graph or a model is opened."""

import re
import secrets
import unicodedata
from collections.abc import Sequence

from kg_loader.errors import InputError

from .data import word_list
from .triple import Triple
from .words.sentences import split_sentences

MAX_KEYWORDS = 12
MAX_TRIPLES = 8
MAX_CHARACTERS = 80
DRAFTS = 12
MAX_DRAFTS = 64
MAX_SEED = 2**32 - 1
SPECIAL_TOKEN = re.compile(r"<\|.*\|>")

TripleLike = Triple | str | Sequence[str]


def check_keywords(keywords: str | Sequence[str]) -> list[str]:
    """Return the keywords, split at commas and semicolons. A lone string with neither is split at spaces."""
    if isinstance(keywords, str):
        keywords = [keywords] if re.search("[,;\n\t]", keywords) else keywords.split()
    if not all(isinstance(keyword, str) for keyword in keywords):
        raise InputError("a keyword is not text: give a list of strings")
    # The comma of "1,000" separates nothing.
    parts = [part for keyword in keywords for part in re.split(r"[;\n\t]|(?<!\d),|,(?!\d{3})", keyword) if part.strip()]
    if not 1 <= len(parts) <= MAX_KEYWORDS:
        raise InputError(f"{len(parts) or 'no'} keywords were given: give 1 to {MAX_KEYWORDS}")
    return [_check_text(part, "keyword") for part in parts]


def check_triples(triples: Sequence[TripleLike]) -> list[Triple]:
    """Return triples given as `Triple`, as "subject,verb,object" or as a tuple. The object may be left out."""
    if isinstance(triples, str | Triple):
        triples = [triples]
    if len(triples) > MAX_TRIPLES:
        raise InputError(f"{len(triples)} triples were given: give at most {MAX_TRIPLES}")
    return list(dict.fromkeys(map(_check_triple, triples)))


def check_seed(seed: int | None) -> int:
    """Return the seed, or a new one for None."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if not isinstance(seed, int) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed {seed!r} is out of range: give a whole number from 0 to {MAX_SEED}")
    return seed


def check_drafts(drafts: int) -> int:
    """Return the number of candidates for each sentence."""
    if not 1 <= drafts <= MAX_DRAFTS:
        raise InputError(f"{drafts} drafts were asked for: ask for 1 to {MAX_DRAFTS}")
    return drafts


def _check_triple(triple: TripleLike) -> Triple:
    parts = [triple.subject, triple.verb, triple.object] if isinstance(triple, Triple) else triple
    parts = re.split("[,;]", parts) if isinstance(parts, str) else parts
    if (
        len(parts) not in (2, 3)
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
    if any(unicodedata.category(sign) in {"Cc", "Cs"} or sign == "\ufffd" for sign in text):
        raise InputError(f"the {what} {text!a} holds a control character or broken UTF-8: type it again")
    text = unicodedata.normalize("NFC", text).strip()
    if quoted := re.fullmatch(r"""["“'‘](.*)["”'’]""", text):
        text = quoted[1]
    bare = text.strip(" !?:").rstrip(" .!?:")
    text = f"{bare}." if text.endswith(".") and bare.lower() in word_list("grammar", "abbreviations") else bare
    if SPECIAL_TOKEN.search(text):
        raise InputError(f"the {what} {text!r} is a language model's own marker: use ordinary words")
    if not any(sign.isalnum() for sign in text):
        raise InputError(f"the {what} {typed.strip()!r} has no letter or digit: use words")
    if len(split_sentences(text)) > 1:
        raise InputError(f"the {what} {text!r} is more than one sentence: give a word or a phrase")
    return text
