"""Who or what each noun and pronoun of a story stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Token

from ..data import word_list
from ..words.beings import Gender, Kind, gender_of, kind_of
from .phrases import NOUNS, children, is_time, noun_name, with_conjuncts

GENDERED: dict[str, Gender] = {
    **dict.fromkeys(["he", "him", "his", "himself"], "male"),
    **dict.fromkeys(["she", "her", "hers", "herself"], "female"),
}
SPEAKERS = {"i": "I", "me": "I", "myself": "I", "we": "we", "us": "we", "ourselves": "we", "you": "you"}
PLURAL = frozenset({"they", "them", "themselves"})
RELATIVE = frozenset({"who", "whom", "which", "that"})
SOMEBODY = frozenset({"everyone", "everybody", "someone", "somebody"})
SUBJECTS = frozenset({"nsubj", "nsubjpass"})
# How far a mention draws later pronouns, by its role. Each sentence since then halves it.
PULL = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 2.5, "dative": 2.0, "poss": 1.5, "attr": 0.5}


@dataclass(eq=False)
class Referent:
    """A person, animal or thing that the story speaks of."""

    name: str
    kind: Kind
    named: bool = False  # known by a proper name or a pronoun, so `name` says nothing of what it is
    gender: Gender | None = None
    plural: bool = False
    members: tuple["Referent", ...] = ()  # of "Tom and Sue"
    salience: float = 0.0


def resolve(sentences: Sequence[Doc]) -> dict[Token, Referent]:
    """Return the referent of each noun, and of each pronoun that has one."""
    resolver = _Resolver(sentences)
    for sentence in sentences:
        resolver.read(sentence)
    return resolver.mentions


class _Resolver:
    def __init__(self, sentences: Sequence[Doc]) -> None:
        self.mentions: dict[Token, Referent] = {}
        self.known: dict[str, Referent] = {}
        # A proper name that acts or owns, with no article, is a person's; "Paris" and "the Yankees" are not.
        self.characters = {
            noun_name(name)
            for sentence in sentences
            for name in with_conjuncts([token for token in sentence if token.dep_ in SUBJECTS | {"poss"}])
            if name.pos_ == "PROPN" and not children(name, {"det"}) and not is_time(name)
        }

    def read(self, sentence: Doc) -> None:
        for referent in self.known.values():
            referent.salience /= 2
        for token in sentence:
            found = None
            if token.pos_ in NOUNS and token.dep_ != "compound":
                found = self._noun(token)
            elif token.pos_ == "PRON":
                found = self._pronoun(token)
            if found:
                self.mentions[token] = found
                found.salience += 0 if is_time(token) else PULL.get(token.dep_, 1.0)
                self._join(token, found)

    def _remember(self, referent: Referent) -> Referent:
        return self.known.setdefault(referent.name, referent)

    def _noun(self, noun: Token) -> Referent:
        name = noun_name(noun)
        if noun.pos_ == "PROPN":
            gender = gender_of(name.split()[0]) or gender_of(noun.text)
            return self._remember(
                Referent(name, "person" if gender or name in self.characters else "thing", True, gender)
            )
        head = noun.lemma_.lower()
        # A "hot dog" is no animal, though a "police officer" is a person.
        kind = (
            "thing"
            if name in word_list("grammar", "adjective_compounds") and kind_of(head) == "animal"
            else kind_of(head)
        )
        referent = self._remember(Referent(name, kind, gender=gender_of(head)))
        referent.plural = noun.tag_ == "NNS" or head in word_list("beings", "group")
        return referent

    def _join(self, token: Token, second: Referent) -> None:
        """Let "they" stand for "Tom and Sue"."""
        if token.dep_ == "conj" and token.head.dep_ in SUBJECTS and (first := self.mentions.get(token.head)):
            pair = Referent(f"{first.name} and {second.name}", first.kind, plural=True, members=(first, second))
            self._remember(pair).salience += PULL["nsubj"]

    def _pronoun(self, pronoun: Token) -> Referent | None:
        word = pronoun.lower_
        if word in SPEAKERS or word in SOMEBODY:
            return Referent(SPEAKERS.get(word, word), "person", named=True)
        if word in RELATIVE:
            return self.mentions.get(pronoun.head.head) if pronoun.head.dep_ == "relcl" else None
        candidates = self._candidates(pronoun)
        if gender := GENDERED.get(word):
            beings = [c for c in candidates if c.kind != "thing" and not c.plural and c.gender in (gender, None)]
            best = max(beings, key=lambda c: (c.kind == "person", c.salience * (2 if c.gender else 1)), default=None)
            best = best or self._remember(Referent("he" if gender == "male" else "she", "person", named=True))
            best.gender = gender
            return best
        if word in PLURAL:
            acts = pronoun.dep_ in SUBJECTS
            plurals = [c for c in candidates if c.plural]
            best = max(plurals, key=lambda c: c.salience * (3 if acts and c.kind != "thing" else 1), default=None)
            return best or (Referent("they", "person", named=True) if acts else None)
        if word in {"it", "itself"} and not _is_empty_subject(pronoun):
            things = [c for c in candidates if c.kind != "person" and not c.plural and c.salience >= 0.5]
            return max(things, key=lambda c: c.salience, default=None)
        return None

    def _candidates(self, pronoun: Token) -> list[Referent]:
        """In "She loves him" the object is someone other than the subject, unless it is reflexive."""
        if pronoun.dep_ in SUBJECTS | {"poss"} or "sel" in pronoun.lower_:
            return list(self.known.values())
        verb = next((token for token in pronoun.ancestors if children(token, SUBJECTS)), None)
        subjects = [self.mentions.get(token) for token in children(verb, SUBJECTS)] if verb else []
        return [referent for referent in self.known.values() if referent not in subjects]


def _is_empty_subject(pronoun: Token) -> bool:
    """Return whether "it" stands for nothing, as in "It rained" and "It was time to go"."""
    verb = pronoun.head
    if pronoun.dep_ not in SUBJECTS:
        return False
    if verb.lemma_ in {"rain", "snow", "turn", "seem", "take", "start", "begin"}:
        return True
    return verb.lemma_ == "be" and bool(children(verb, {"xcomp", "ccomp", "attr"}))
