"""The JSON that goes in and out, as OpenAPI describes it. The limits are checked where every interface has them."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..planning.plan import Origin
from ..request import LENGTHS, MAX_KEYWORDS, MAX_SENTENCE, STRATEGIES
from ..triple import Step


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GivenTriple(BaseModel):
    """A plan's triple may be sent back whole. Its edges are looked up again, never believed."""

    subject: str
    verb: str
    object: str = ""


class Seeded(Asked):
    seed: int | None = Field(None, strict=True, description="The same seed gives the same result. Default: a new one.")
    explain: bool = Field(False, description="Add links into Neo4j Browser, a drawing, and what the page needs.")


class Told(Seeded):
    sentences: int | None = Field(None, strict=True, description=f"The length, from {LENGTHS[0]} to {LENGTHS[-1]}.")
    keep: dict[int, str] = Field({}, description="Sentences that stand as they are, by their index from 0.")


class PlanRequest(Seeded):
    keywords: list[str] | str = Field(
        [], description=f"1 to {MAX_KEYWORDS}.", examples=[["love", "cat", "beer", "nap"]]
    )
    triples: list[GivenTriple | list[str] | str] = Field(
        [], description='Facts for the plan, such as "Ada,tame,dragon".'
    )
    exact: bool = Field(False, description="Add nothing to the given triples.")


class TellRequest(PlanRequest, Told):
    pass


class ContinueRequest(Told):
    sentence: str = Field(
        description=f"The first, of up to {MAX_SENTENCE} characters.", examples=["The tide went out."]
    )
    strategy: str = Field("story", description=f"One of {', '.join(STRATEGIES)}.")
    events: dict[int, str] | list[str] = Field([], description="Events of the plot, by their sentence's number from 2.")


class BlockRequest(Asked):
    start: str = Field(description="An edge's start, by name or id.", examples=["someone take nap"])
    relation: str = Field(examples=["HasObject"])
    end: str = Field(examples=["nap"])
    note: str = Field("", description="Why.")


class UndoRequest(Asked):
    id: str = Field(description="Of the curation log's entry.")


class Answer(BaseModel):
    """More fields may be added."""

    model_config = ConfigDict(extra="allow")


class Edge(Answer):
    start: str
    relation: str
    end: str
    weight: float
    source: str


class Triple(GivenTriple, Answer):
    origin: Origin
    step: Step
    edges: list[Edge]
    sentence: int | None = Field(description="The index of the sentence that tells it, if one does.")


class Plan(Answer):
    keywords: list[str]
    triples: list[Triple]
    notes: list[str]
    seed: int


class Story(Plan):
    title: str
    sentences: list[str]
    text: str
    forced: list[str] = Field(description="The keywords that the decoder had to put in.")
    model: str


class Continuation(Story):
    event: str
    pieces: list[dict[str, Any]] = Field(alias="schema", description="What the graph knows around the event.")
    plot: list[str] = Field(description="The events after the given one.")
    strategy: str


class Refusal(Answer):
    detail: str = Field(description="The cause, and the cure.")
