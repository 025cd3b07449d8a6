"""Links to facts: the triples that a link says, in plain words."""

import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from kg_loader.model import Citation, normalise

from ..data import table, word_list
from ..triple import SOMEONE, Triple
from ..words.beings import gender_of
from ..words.blocklist import Blocklist
from ..words.lexicon import lexicon
from .graph import Event, Link
from .plan import PlannedTriple
from .roles import Roles, take_on_trust, verb_lemma

STRENGTH = 0.5  # how much a link's rank within its source adds to its relation's prior
OWN = 0.6  # what a claim gains, beside its strength, by being a curator's
NEGATED = 0.6  # what an event loses by not happening,
BARE = 0.25  # by having no object,
ASIDE = 0.6  # and by only describing a keyword ("storm be big")
WORDS_AS_STORIES = 5
COMMON = 4  # stories that must use a word before the crowd's edges may bring it into a plan

_UNTELLABLE = re.compile(r"[:;|<>\x00-\x1f]")  # these could pass for the markers of a prompt
_ROMANCE = Blocklist.of(word_list("safety", "romance"))


@dataclass(frozen=True)
class Fact:
    """One to three triples that go into a plan together."""

    triples: tuple[PlannedTriple, ...]
    worth: float  # before its fit to the other keywords
    position: float
    event: Event | None = None
    is_curated: bool = False  # whether the user or a curator gave it, or raised its weight

    @cached_property
    def terms(self) -> list[str]:
        """Its subjects, verbs and objects in lower case, less the character and the function words."""
        found = []
        for triple in self.triples:
            verbs = [word for word in normalise(triple.verb).split() if word not in word_list("grammar", "particles")]
            found += [normalise(triple.subject), *verbs, normalise(triple.object)]
        return [term for term in dict.fromkeys(found) if term and term not in word_list("grammar", "function_words")]

    @cached_property
    def _held(self) -> frozenset[str]:
        phrases = (phrase for each in self.triples for phrase in (each.verb, each.object, f"{each.verb} {each.object}"))
        typed = self.terms if self.triples[0].origin == "user" else []  # they may be inflected
        return frozenset([*self.terms, *map(normalise, phrases), *map(lexicon().base_form, typed)])

    def covers(self, concepts: Iterable[str]) -> frozenset[str]:
        """Return the keywords that it holds whole: "hot dog" does not cover "dog"."""
        return self._held.intersection(concepts)


def cite(triple: Triple, edges: tuple[Citation, ...]) -> PlannedTriple:
    """Return the triple with the edges behind it."""
    return PlannedTriple(triple.subject, triple.verb, triple.object, edges=edges)


class Phrasing:
    """Applies `relations.toml`, and leaves out what is unsafe or says nothing."""

    def __init__(self, roles: Roles, keywords: Collection[str], blocklist: Blocklist) -> None:
        self.roles = roles
        self._keywords = keywords
        self._blocklist = blocklist

    def prepare(self, links: Sequence[Link]) -> None:
        """Fetch in one query the WordNet classes that phrasing the links may ask for."""
        ends = (getattr(link, side) for link in links if not link.event for side in _classed_ends(link.relation))
        subjects = (link.event.triple.subject for link in links if link.event)
        self.roles.look_up(ends, subjects)

    def facts(self, links: Iterable[Link]) -> Iterator[Fact]:
        """Yield the fact of each link that has one."""
        usable = [link for link in links if link.event or self.is_usable(link)]
        self.prepare(usable)
        for link in usable:
            if fact := self.event_fact(link.event, link.edges, link.strength) if link.event else self.fact(link):
                is_curated = link.strength > 1 or (link.is_own and not link.event)
                yield dataclasses.replace(fact, is_curated=True) if is_curated else fact

    def is_usable(self, link: Link) -> bool:
        """Return whether it has no blocked word, nor, if the crowd's, a typo, a rare word or a claim about a group."""
        for end in () if link.is_own else (link.start, link.end):
            words = lexicon().content(end)
            if not word_list("safety", "identities").isdisjoint([end, *end.split(), *words]):
                return False
            if end not in self._keywords and any(
                lexicon().stories(w) < COMMON and w not in self._keywords for w in words
            ):
                return False
        return not (self._blocklist.find(link.start) or self._blocklist.find(link.end))

    def fact(self, link: Link) -> Fact | None:
        """Return what a link between concepts says under the first reading that fits it."""
        if not link.steps[0].start.id.startswith("c:"):  # a curator's fact about an entity
            return None
        readings = table("relations")["readings"].get(link.relation) or [table("relations")["own_verb"]]
        # A curator's edge is told even if its words are strange to stories.
        tries = [(each, self.roles.cast) for each in readings] + [(readings[0], take_on_trust)] * link.is_own
        for reading, cast in tries:
            start = cast(link.start, link.start_pos, reading["start"])
            end = start and cast(link.end, link.end_pos, reading["end"])
            if not end:
                continue
            lines = reading["triples"]
            lines = table("relations")["shared"][lines] if isinstance(lines, str) else lines
            triples = tuple(
                cite(from_template(line, start=start, end=end, verb=_verb(link.relation)), link.edges) for line in lines
            )
            worth = reading["prior"] + STRENGTH * link.strength - BARE * (not triples[-1].object) + OWN * link.is_own
            fact = Fact(triples, worth, 0.5)
            if len({triple.verb.split()[-1] for triple in triples}) < len(triples) or not self.is_fit(fact):
                return None
            return dataclasses.replace(fact, position=lexicon().position(fact.terms))
        return None

    def event_fact(self, event: Event, edges: tuple[Citation, ...], strength: float) -> Fact | None:
        """Return an attested event, unless it is cut short or has a thing do what only an actor can."""
        triple = event.triple
        verbs = triple.verb.removeprefix("not ").split()
        is_state = verbs[0] in word_list("grammar", "linking_verbs")
        if not triple.object and verbs[-1] in word_list("grammar", "light_verbs") | {"keep", "look", "seem"}:
            return None
        if not triple.object and triple.subject != SOMEONE and lexicon().share(triple.verb, "noun") > 0.7:
            return None  # "cat nap" is a compound that the parser took for a clause
        if not self.roles.can_act(triple.subject):
            takes_object = triple.object and len(verbs) == 1 and not is_state and verbs != ["have"]
            if takes_object or set(verbs) & set(table("relations")["actors_only"]["verbs"].split()):
                return None
        if is_state and triple.subject.lower() in word_list("safety", "identities"):
            return None
        if verbs[-1] in {"be", "become"} and gender_of(triple.object):  # the character is named later
            return None
        is_passive = verbs[-1] == "be" and lexicon().share(lexicon().base_form(triple.object), "verb") > 0.5
        if is_passive and triple.object not in self._keywords:  # "someone be cut" has lost its "from the team"
            return None
        is_aside = triple.verb == "be" and triple.subject != SOMEONE and triple.object.lower() not in self._keywords
        worth = 1 + STRENGTH * strength
        worth -= NEGATED * ("not" in triple.verb.split()) + BARE * (not triple.object) + ASIDE * is_aside
        # Two stories say little of where an event belongs, so its words count as a few more.
        stories, by_words = edges[0].weight, lexicon().position(lexicon().content(f"{verbs[0]} {triple.object}"))
        position = (stories * event.position + WORDS_AS_STORIES * by_words) / (stories + WORDS_AS_STORIES)
        fact = Fact((cite(triple, edges),), worth, position, event)
        return fact if self.is_fit(fact) else None

    def is_fit(self, fact: Fact) -> bool:
        """Return whether the fact says something, and neither it nor its edges anything unwanted."""
        empty = word_list("grammar", "vague_nouns") | word_list("grammar", "function_words")
        for triple in fact.triples:
            if triple.subject == triple.object or (triple.object in empty and triple.object not in self._keywords):
                return False
            if any(
                _UNTELLABLE.search(part) and part not in self._keywords
                for part in (triple.subject, triple.verb, triple.object)
            ):
                return False
            shown = {str(triple), *(end for edge in triple.edges for end in (edge.start, edge.end))}
            if any(map(self._blocklist.find, shown)):
                return False
            if not word_list("safety", "minors").isdisjoint([*fact.terms, *self._keywords]) and _ROMANCE.find(
                triple.verb
            ):
                return False
        added = {word for term in fact.terms if term not in self._keywords for word in [term, *term.split()]}
        return added.isdisjoint(word_list("safety", "unasked"))


@cache
def _classed_ends(relation: str) -> set[str]:
    """Return the ends of a relation that some reading judges by their WordNet class."""
    readings = table("relations")["readings"].get(relation, [])
    return {side for each in readings for side in ("start", "end") if each[side] in table("relations")["classes"]}


def _verb(relation: str) -> str:
    """Return "live in" for a curator's "lives in"."""
    first, space, rest = relation.partition(" ")
    return verb_lemma(first) + space + rest if relation.islower() else relation


def from_template(template: str, **terms: object) -> Triple:
    """Return the triple of a line such as "{start} | want | {end}"."""
    return Triple(*(part.strip().format(**terms) for part in template.split("|")))
