"""True facts about named keywords, and instances of common ones, from DBpedia."""

import re
from collections.abc import Iterator, Sequence

from kg_loader.model import INFOBOX_PART, Citation, Step, concept, normalise
from kg_loader.naming import entity_called, is_qualified

from ..data import table, word_list
from ..triple import Triple
from ..words.beings import is_given_name
from ..words.keywords import Keyword, is_common
from ..words.lexicon import lexicon
from .facts import STRENGTH, Fact, Phrasing, cite, from_template
from .graph import Graph

BACKGROUND = 0.0  # the position of such a fact: it sets the scene
JOINS = 1.0  # what a fact gains by having another keyword as its object
INSTANCE = 1.05  # the prior of "Nile be river"
LONGEST = 40  # characters of a name that a story is asked to use


def true_facts(keywords: Sequence[Keyword], graph: Graph, phrasing: Phrasing) -> dict[Keyword, list[Fact]]:
    """Return the facts of each keyword that names an entity, and the curators' own about a character."""
    facts = {each: list(_own(each, graph, phrasing)) for each in keywords if each.is_name and graph.view.own_relations}
    named = {keyword: name for keyword in keywords if (name := _namesake(keyword, graph))}
    wanted = {name for group in ("of_anything", "of_people", "of_places") for name in table("entities")[group]}
    steps = graph.view.outgoing((name.start.id for name in named.values()), wanted)
    known = {name.start.id for name in named.values()}
    for keyword, name in named.items():
        own = [step for step in steps if step.start.id == name.start.id]
        kinds = {step.end.name.rpartition(" ")[2] for step in own if step.relation == "InstanceOf"}
        if _is_meant(keyword, name, kinds):
            subject = name.start.name if normalise(name.start.name) == normalise(keyword.typed) else keyword.form
            found = (_fact(subject, name, step, kinds, step.end.id in known) for step in own)
            facts.setdefault(keyword, []).extend(fact for fact in found if fact and phrasing.is_fit(fact))
    return {keyword: found for keyword, found in facts.items() if found}


def instances(words: Sequence[str], graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    """Yield "Nile be river" for each of the words that names a class."""
    if "HasExample" not in graph.view.relations:
        return
    wanted = [word for word in words if word not in word_list("entities", "vague")]
    names = graph.view.incoming((concept(word).id for word in wanted), ["HasName"])
    classes = {step.start.id: step for step in names if step.start.id.startswith("o:")}
    for step in graph.view.outgoing(classes, ["HasExample"]):
        name = classes[step.start.id]
        triple = cite(Triple(step.end.name, "be", name.end.name), (Citation.of(name), Citation.of(step)))
        fact = Fact((triple,), INSTANCE + STRENGTH * step.strength, BACKGROUND)
        if len(step.end.name) <= LONGEST and phrasing.is_fit(fact):
            yield fact


def _own(keyword: Keyword, graph: Graph, phrasing: Phrasing) -> Iterator[Fact]:
    return phrasing.facts(link for link in graph.claims(keyword.concept) if link.is_own)


def _namesake(keyword: Keyword, graph: Graph) -> Step | None:
    """Return the edge from the entity of that name, unless the keyword is a common word or a given name."""
    is_word = " " not in keyword.typed or lexicon().knows(lexicon().base_form(normalise(keyword.typed)))
    if is_given_name(keyword.form) or (is_common(keyword.typed) and (is_word or keyword.typed.islower())):
        return None
    return entity_called(graph.view, keyword.typed)


def _is_meant(keyword: Keyword, name: Step, kinds: set[str]) -> bool:
    """Return whether the user means the entity, and not a word or a character that a band or a film is named after."""
    if keyword.typed.islower() and " " not in keyword.typed and not lexicon().knows(keyword.concept):
        return not is_qualified(name.start) and not kinds.isdisjoint(word_list("entities", "places"))
    if keyword.is_name or (is_common(keyword.typed) and keyword.typed != name.start.name):
        return not is_qualified(name.start) and kinds.isdisjoint(word_list("entities", "works"))
    return True


def _fact(subject: str, name: Step, step: Step, kinds: set[str], joins: bool) -> Fact | None:
    thing, tables = step.end.name, table("entities")
    is_place = not kinds.isdisjoint(word_list("entities", "places"))
    readings = tables["of_anything"] | tables["of_places" if is_place else "of_people"]
    if step.relation not in readings or thing in word_list("entities", "vague"):
        return None
    prior, template = readings[step.relation]
    year = re.match(r"\d{4}\b", thing)
    if len(thing) > LONGEST or re.search(INFOBOX_PART, step.end.id) or ("{year}" in template and not year):
        return None
    triple = from_template(template, start=subject, end=thing, word=thing.lower(), year=year and year[0])
    worth = prior + STRENGTH * step.strength + JOINS * joins
    return Fact((cite(triple, (Citation.of(name), Citation.of(step))),), worth, BACKGROUND)
