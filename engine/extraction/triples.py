"""Subject-verb-object triples of a parsed story, in the order told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Token

from ..data import word_list
from ..triple import Triple
from .phrases import children, compound_start, is_time, measured, noun_name, with_conjuncts
from .pronouns import Referent, resolve

OBJECTS = frozenset({"dobj", "attr"})
PREDICATES = frozenset({"acomp", "oprd"})
CLAUSES = frozenset({"ROOT", "conj", "advcl", "ccomp", "relcl"})
CONDITIONS = frozenset({"if", "unless", "whether"})
UNREAL = frozenset({"would", "will", "might", "should", "may"})


@dataclass(frozen=True)
class Statement:
    """A triple, the sentence that tells it, and what its ends stand for."""

    triple: Triple
    sentence: int
    action: str  # the base form of the main verb: "buy" in "want to buy"
    subject: Referent
    object: Referent | None


def extract_statements(sentences: Sequence[Doc]) -> list[Statement]:
    """Return what the story states, each triple once.

    "My sister has a dog. She loves him." gives (sister, have, dog) and (sister, love, dog).
    """
    mentions = resolve(sentences)
    found: dict[Triple, Statement] = {}
    for index, sentence in enumerate(sentences):
        for verb in sentence:
            if _heads_clause(verb):
                for statement in _clause(verb, index, mentions):
                    found.setdefault(statement.triple, statement)
    return list(found.values())


def extract_qualities(sentences: Sequence[Doc]) -> Iterator[tuple[Triple, int]]:
    """Yield what the adjectives before nouns imply, with their sentences: (car, be, new) for "a new car"."""
    for index, sentence in enumerate(sentences):
        for word in sentence:
            noun = word.head
            is_plain = word.dep_ == "amod" and word.tag_ == "JJ" and not word.is_stop
            if is_plain and noun.pos_ == "NOUN" and word.i < compound_start(noun) and not is_time(noun):
                yield Triple(noun_name(noun), "be", word.lower_), index


def _is_negated(verb: Token) -> bool:
    """Return whether "not" or "never" governs the verb, or "no" its subject or object."""
    nouns = children(verb, OBJECTS | {"nsubj", "nsubjpass"})
    denies = [*nouns, *(word for noun in nouns for word in children(noun, {"det"}))]
    if children(verb, {"neg"}) or any(word.lower_ in {"no", "nobody", "none"} for word in denies):
        return True
    # "did not eat or sleep" denies both.
    joined_by_or = any(word.lower_ in {"or", "nor"} for word in children(verb.head, {"cc"}))
    return verb.dep_ == "conj" and joined_by_or and not children(verb, {"nsubj", "aux"}) and _is_negated(verb.head)


def _heads_clause(verb: Token) -> bool:
    if verb.pos_ not in {"VERB", "AUX"} or verb.dep_ not in CLAUSES:
        return False
    # What only might happen is not stated.
    if any(word.lower_ in CONDITIONS for word in children(verb, {"mark"})):
        return False
    return verb.dep_ == "ROOT" or not any(word.lemma_.lower() in UNREAL for word in children(verb, {"aux"}))


def _subjects(verb: Token) -> list[Token]:
    if own := children(verb, {"nsubj", "nsubjpass"}):
        return with_conjuncts([measured(subject) for subject in own])
    # "Tom ran and fell", "Tom ran to catch the bus": the subject is that of the verb before.
    return _subjects(verb.head) if verb.dep_ in {"conj", "advcl", "xcomp"} else []


def _clause(verb: Token, index: int, mentions: dict[Token, Referent]) -> Iterator[Statement]:
    def referents(tokens: list[Token]) -> list[Referent]:
        named = [mentions[token] for token in tokens if token in mentions]
        return [member for referent in named for member in referent.members or (referent,)]

    subjects = referents(_subjects(verb))
    prefix = "not " if _is_negated(verb) else ""
    # "The ball was thrown by Tom" is turned: Tom throw ball.
    if agents := referents(
        with_conjuncts([noun for by in children(verb, {"agent"}) for noun in children(by, {"pobj"})])
    ):
        for agent in agents:
            for patient in subjects:
                triple = Triple(agent.name, prefix + _with_particle(verb), patient.name)
                yield Statement(triple, index, verb.lemma_.lower(), agent, patient)
        return
    verb, lead = _complement(verb)
    action = verb.lemma_.lower()
    # With no agent, a passive stays a state: "Tom was fired" is (Tom, be, fired).
    if children(verb, {"auxpass"}):
        for subject in subjects:
            state = Triple(subject.name, f"{prefix}{lead}be", _with_particle(verb, verb.lower_))
            yield Statement(state, index, "be", subject, None)
        return
    phrase = prefix + lead + _with_particle(verb)
    for subject in subjects:
        for preposition, token in _objects(verb):
            if token is None:
                yield Statement(Triple(subject.name, phrase), index, action, subject, None)
            elif _is_predicate(token, verb):
                yield Statement(Triple(subject.name, phrase + preposition, token.lower_), index, action, subject, None)
            for thing in referents([token] if token and token.dep_ not in PREDICATES else []):
                if thing is not subject:
                    triple = Triple(subject.name, phrase + preposition, thing.name)
                    yield Statement(triple, index, action, subject, thing)


def _is_predicate(word: Token, verb: Token) -> bool:
    """Return whether the word is "happy" in "was happy" or "home" in "went home", but not "new" in "wanted new"."""
    is_linked = verb.lemma_.lower() in word_list("grammar", "linking_verbs")
    return word.pos_ == "ADV" or (is_linked and (word.dep_ in PREDICATES or word.pos_ == "ADJ"))


def _complement(verb: Token) -> tuple[Token, str]:
    """Return the verb that carries the action, and the words before it: ("buy", "want to ")."""
    inner = [
        word for word in children(verb, {"xcomp"}) if word.pos_ in {"VERB", "AUX"} and not children(word, {"nsubj"})
    ]
    if not inner or children(verb, OBJECTS | PREDICATES | {"auxpass"}):
        return verb, ""
    action, lead = _complement(inner[0])
    lead = ("not " if _is_negated(inner[0]) else "") + lead
    if verb.lemma_.lower() in word_list("grammar", "implicative_verbs"):
        return action, lead
    # "loves singing" and "loves to sing" say the same, but "stopped singing" and "stopped to sing" do not.
    if inner[0].tag_ == "VBG" and verb.lemma_.lower() not in {"love", "like", "hate", "try"}:
        return verb, ""
    return action, f"{_with_particle(verb)} to {lead}"


def _with_particle(verb: Token, form: str | None = None) -> str:
    return " ".join([form or verb.lemma_.lower(), *(word.lower_ for word in children(verb, {"prt"}))])


def _objects(verb: Token) -> Sequence[tuple[str, Token | None]]:
    """Return each object with the preposition that leads to it; no token stands for a verb that takes none."""
    direct = [measured(word) for word in with_conjuncts(children(verb, OBJECTS | PREDICATES))]
    if direct:
        return [("", word) for word in direct]
    for preposition in children(verb, {"prep"}):
        if preposition.i < verb.i or preposition.lower_ in word_list("grammar", "circumstance_prepositions"):
            continue
        inner = (children(preposition, {"prep"}) or [preposition])[0]  # "out of"
        words = f" {preposition.lower_}" + (f" {inner.lower_}" if inner != preposition else "")
        nouns = with_conjuncts([measured(noun) for noun in children(inner, {"pobj"})])
        if found := [(words, noun) for noun in nouns if not is_time(noun)]:
            return found
    for word in children(verb, {"advmod", "npadvmod"}):
        if word.lower_ in {"home", "outside", "inside"}:  # "went home"
            return [("", word)]
    # "Tom said that …" and a bare "Tom was" state nothing of their own.
    incomplete = verb.lemma_ in {"be", "have", "do", "get"} and not children(verb, {"prt"})
    return [] if incomplete or children(verb, {"ccomp", "xcomp"}) else [("", None)]
