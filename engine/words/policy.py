"""Which words a request may hold, and which its plan and story may not."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from kg_loader.errors import InputError
from kg_loader.model import concept
from kg_loader.view import View

from ..data import word_list
from .blocklist import Blocklist

OWN_LIST = "blocked-words.txt"


def own_words(home: Path) -> list[str]:
    """Return the words that the user has listed in the home folder."""
    path = home / OWN_LIST
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: save it as UTF-8 text") from error
    return [word for word in re.split(r'[\n\t,;"]', text) if word.strip()]


class Policy:
    """The lists of `safety.toml` and the user's own, with what one graph derives from them."""

    def __init__(self, view: View, own: Sequence[str], allow_explicit: bool) -> None:
        sexual = _with_derivatives(word_list("safety", "sexual"), view) | _listed("sexual_alone")
        self._own = _with_derivatives(own, view)
        self._adult = sexual | _listed("suggestive")
        self._minors = _listed("minors")
        self._refused = self._unless_typed = Blocklist()
        if not allow_explicit:
            self._refused = sexual | _with_derivatives(word_list("safety", "slurs"), view)
            self._unless_typed = _listed("suggestive") | _listed("rude") | _listed("self_harm")

    def blocklist_for(self, texts: Sequence[str]) -> Blocklist:
        """Refuse keywords and triples that hold a blocked word, or return what must stay out of their story."""
        request = " . ".join(texts)
        adult, minor = self._adult.find(request), self._minors.find(request)
        if adult and minor:
            raise InputError(f"{adult!r} is a blocked word beside {minor!r}: choose other words")
        if found := self._own.find(request):
            raise InputError(f"{found!r} is a blocked word: choose another, or change your {OWN_LIST}")
        if found := self._refused.find(request):
            raise InputError(f"{found!r} is a blocked word: choose another, or see --allow-explicit")
        # Unless the request is for something adult, its story may turn out to have a child in it.
        apart = self._minors if adult else self._adult
        return self._own | self._refused | self._unless_typed.allowing(texts) | apart


def for_plot(blocklist: Blocklist, texts: Sequence[str]) -> Blocklist:
    """Return what a schema and a plot must leave out: more than a story must, as they add turns unasked."""
    romance = _listed("romance") if _listed("minors").find(" . ".join(texts)) else Blocklist()
    return blocklist | (_listed("unasked") | romance).allowing(texts)


def _listed(name: str) -> Blocklist:
    return Blocklist.of(word_list("safety", name))


def _with_derivatives(words: Iterable[str], view: View) -> Blocklist:
    """Return the words with all that the graph derives from them, however many steps away."""
    found = {concept(word).name for word in words}
    newest = set(found)
    while newest:
        steps = view.incoming((concept(word).id for word in newest), ["FormOf", "DerivedFrom"])
        newest = {step.start.name for step in steps} - found - word_list("safety", "identities")
        found |= newest
    return Blocklist.of(found)
