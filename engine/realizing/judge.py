"""The realizer as a judge of plots: of the steps that the graph proposes, it takes those that it finds plausible."""

from collections.abc import Sequence

from ..decoding.options import Chooser
from ..decoding.tree import Job
from ..planning.plan import Plan
from ..planning.planner import Planner
from ..words.lexicon import lexicon
from .writer import Writer

EXAMPLES = """Plots for short stories. Each keeps to one situation, and each step follows from the one before.

Words: roof, sister, kite
Goal: Omar want to fly kite
Obstacle: kite get stuck
Outcome: sister climb ladder

Words: late, remember, bakery, sell, thin
Goal: Walter want to buy cake
Obstacle: bakery be closed
Outcome: Walter remember recipe

Words: honest, goat, exam, pay
Goal: Priya need to pass exam
Obstacle: goat eat note
Outcome: teacher laugh

Words: drum, quiet, move
Goal: Hana want to play drum
Obstacle: neighbor complain
Outcome: Hana move to farm

Words: wallet, concert, kind, rain
Goal: Diego want to go to concert
Obstacle: Diego lose wallet
Outcome: stranger return wallet

Words: garden, heavy, prize, borrow
Goal: Ruth want to win prize
Obstacle: pumpkin be heavy
Outcome: Ruth borrow truck

Words:"""
OPTIONS = 60  # of a step
# In nats.
GRAPH = 2.5  # times an option's score in the graph
RARITY = 0.45  # times the surprise of each of its words, or the likeliest plot would be the emptiest
FLOOR = -1.75  # below which a step is left out


def judged(planner: Planner, writer: Writer) -> Job[Plan]:
    """Return the plan of the steps that the model prefers."""
    if not planner.open_steps():
        return planner.plan()
    chooser = Chooser(*writer.after(EXAMPLES), writer.vocabulary)
    words = ", ".join(keyword.form for keyword in planner.keywords)
    chooser.add(f" {words}" + "".join(f"\n{each.step.title()}: {each}" for each in planner.triples()))
    for step in planner.open_steps():
        options = planner.options(step)[:OPTIONS]
        texts = [str(planner.triples([fact])[0]) for _, fact in options]
        priors = [GRAPH * score + RARITY * _surprise(fact.terms) for score, fact in options]
        if (chosen := (yield from chooser.choose(f"\n{step.title()}:", texts, priors, FLOOR))) is not None:
            planner.take(options[chosen].fact)
        planner.catch_up()
    return planner.plan()


def _surprise(words: Sequence[str]) -> float:
    return sum(lexicon().surprise(word) for word in words)
