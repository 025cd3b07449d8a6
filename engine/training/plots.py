"""Training examples for the plotter: a first sentence with a schema, and the story's events as the answer."""

import random
from collections.abc import Sequence

from spacy.tokens import Doc

from ..corpus.story import WrittenStory
from ..extraction.events import extract_event, opening_event
from ..mining.graph import event_nodes
from ..plotting.prompt import source_text, target_text
from ..plotting.schema import PIECES, Schemas
from ..words.blocklist import Blocklist
from .examples import Example

# How often the schema is that of each sentence's event: the first for a whole plot, the others for the strategies that
# draw a new schema on the way.
ANCHORS = {0: 76, 1: 7, 2: 12, 3: 5}
# How often the schema is cut to each length. A whole one costs five times as much to learn from as none.
LENGTHS = {0: 25, 5: 20, 10: 30, 20: 15, 40: 5, PIECES: 5}
FIXED_SHARE = 0.12


def make_plot_example(
    story: WrittenStory, parsed: Sequence[Doc], schemas: Schemas, rng: random.Random, whole: bool = False
) -> Example | None:
    """Return None if a later sentence has no event. With `whole`, it is the first event's schema, uncut."""
    later = [event for sentence in parsed[1:] if (event := extract_event(sentence))]
    if len(later) < len(parsed) - 1:
        return None
    events = [opening_event(parsed[0]), *later]
    anchor, length = (0, PIECES) if whole else (_draw(ANCHORS, rng), _draw(LENGTHS, rng))
    ahead = range(anchor + 2, len(events))
    fixed = {at + 1: events[at] for at in ahead if not whole and rng.random() < FIXED_SHARE / len(ahead)}
    # The graph may have been mined from this very story, whose edges would give the answer away.
    schema = schemas.acquire(events[anchor], Blocklist(), event_nodes(parsed))[:length] if length else ()
    source = source_text(story.sentences[0], events[anchor], fixed, [piece.text for piece in schema])
    return Example([(target_text(later), True)], source)


def _draw(weights: dict[int, int], rng: random.Random) -> int:
    return rng.choices(list(weights), list(weights.values()))[0]
