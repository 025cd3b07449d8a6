"""What the user should know about a plan."""

from collections.abc import Iterator, Sequence, Set

from ..triple import Triple
from ..words.keywords import Keyword
from ..words.lexicon import lexicon
from .roles import Roles


def notes_on(
    keywords: Sequence[Keyword],
    triples: Sequence[Triple],
    uncovered: Set[str],
    known: Set[str],
    roles: Roles,
    exact: bool,
) -> Iterator[str]:
    """Yield notes on typos, and on the keywords that no triple holds. The graph has facts for those `known`."""
    named = {name.lower() for triple in triples for name in (triple.subject, triple.object)}
    absent = [
        each for each in keywords if (each.is_name or each.concept in uncovered) and each.form.lower() not in named
    ]
    for keyword in keywords:
        if keyword in absent and keyword.concept not in known:
            yield f'"{keyword.typed}" has no graph support: the story uses it, but no fact stands behind it.'
        suggestion = None if keyword.is_name else lexicon().suggest(keyword.concept)
        if suggestion and not roles.wordnet_class(keyword.concept):
            yield f'"{keyword.typed}" is used as typed. Did you mean "{suggestion}"?'
    if not exact and (unfit := [f'"{keyword.typed}"' for keyword in absent if keyword.concept in known]):
        yield f"The facts about {', '.join(unfit)} are left out, since none fits the plot well."
