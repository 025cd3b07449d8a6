"""The routes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from importlib import metadata
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from kg_loader.errors import InputError, TalegraphError
from kg_loader.paths import PATHS

from ..decoding.tree import Job
from ..pipeline import Watcher
from ..planning.plan import Plan
from ..showing.marking import marked
from ..story import Story
from . import bodies
from .answers import Values, answer, refused
from .guard import Guard
from .worker import Worker

PAGE = Path(__file__).parent / "page"
ABOUT = """Stories from keywords, with every fact traced to an edge.

With `Accept: application/x-ndjson`, /tell and /continue answer line by line: `queued`, `plan`, `sentences` as they
grow, and last `story`, or `detail` if it fails."""
REFUSALS: dict[int | str, Values] = {
    status: {"model": bodies.Refusal, "description": text}
    for status, text in {413: "The body is too large", 422: "Bad input", 429: "The queue is full"}.items()
}


def make_app(worker: Worker, token: str | None) -> FastAPI:
    """Return the page and the API. All that touches the graph or a model runs in the worker's thread."""
    teller = worker.teller
    app = FastAPI(
        title="Talegraph",
        description=ABOUT,
        version=metadata.version("talegraph"),
        docs_url=None,  # FastAPI's own pages load their scripts from other hosts
        redoc_url=None,
        telemetry={"auto_configure": False},
        responses=REFUSALS,
        dependencies=[Depends(HTTPBearer(auto_error=False))] * bool(token),  # for OpenAPI; the guard checks it
    )
    app.exception_handler(TalegraphError)(refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.add_middleware(Guard, token)
    app.mount("/page", StaticFiles(directory=PAGE))
    app.get("/", include_in_schema=False)(lambda: FileResponse(PAGE / "index.html"))
    app.get("/docs", include_in_schema=False)(lambda: FileResponse(PAGE / "docs.html"))

    def shown(plan: Plan, explain: bool) -> Values:
        values = plan.to_dict()
        if explain:
            values |= {"link": teller.link(plan), "drawing": plan.draw()}
            for own, triple in zip(values["triples"], plan.triples, strict=True):
                own["link"] = teller.link(Plan((), (triple,), (), plan.seed))
            if isinstance(plan, Story):
                values["marked"] = [marked(sentence, plan.keywords) for sentence in plan.sentences]
        return values

    async def story(request: Request, explain: bool, begin: Callable[[Watcher], Job[Story]]) -> Response:
        def start(report: Callable[[Values], None]) -> Future[Values]:
            def watch(news: Plan | tuple[str, ...]) -> None:
                report({"plan": shown(news, explain)} if isinstance(news, Plan) else {"sentences": news})

            def checked() -> Job[Story]:
                job = begin(watch)
                report({"queued": True, "loading": not worker.is_ready})
                return job

            return worker.write(checked, lambda told: shown(told, explain))

        return await answer(request, start)

    async def call(function: Callable[[], Values]) -> Values:
        return await asyncio.wrap_future(worker.call(function))

    @app.post("/tell", response_model=bodies.Story)
    async def tell(asked: bodies.TellRequest, request: Request) -> Response:
        """Write a story that uses every keyword."""
        return await story(request, asked.explain, lambda watch: teller.pipeline.telling(**_of(asked), watch=watch))

    @app.post("/continue", response_model=bodies.Continuation)
    async def continue_story(asked: bodies.ContinueRequest, request: Request) -> Response:
        """Write a story from its first sentence."""
        return await story(request, asked.explain, lambda watch: teller.pipeline.continuing(**_of(asked), watch=watch))

    @app.post("/plan", response_model=bodies.Plan)
    async def plan(asked: bodies.PlanRequest) -> Values:
        """Return the graph's own best plot, with no model. With `explain`, also `alternatives` to its triples."""

        def planned() -> Values:
            planner = teller.pipeline.planner(**_of(asked))
            values = shown(planner.best(), asked.explain)
            return (
                values | {"alternatives": [each.to_dict() for each in planner.alternatives()]}
                if asked.explain
                else values
            )

        return await call(planned)

    @app.get("/paths")
    async def paths(start: str, end: str, limit: int = PATHS) -> Values:
        """Return how two words connect, by up to three edges."""
        return await call(lambda: teller.paths(start, end, limit=limit).to_dict())

    @app.post("/block")
    async def block(asked: bodies.BlockRequest) -> Values:
        """Keep an edge out of all later plans, and return the curation log's entry."""
        return await call(lambda: teller.curation.block(**asked.model_dump()).record())

    @app.post("/undo")
    async def undo(asked: bodies.UndoRequest) -> Values:
        """Take back an entry of the curation log, and return it."""
        return await call(lambda: teller.curation.undo(asked.id).record())

    @app.get("/status")
    async def status() -> Values:
        """Return the store, the sources, the models and the device."""
        return await call(teller.status)

    @app.get("/health")
    async def health() -> Values:
        """Answer at once, however busy. `ready` says whether the model is loaded."""
        return {"status": "ok", "ready": worker.is_ready}

    return app


def _of(asked: bodies.Seeded) -> dict[str, Any]:
    """Return the arguments of the pipeline's method."""
    values = asked.model_dump(exclude={"explain"})
    if "triples" in values:
        values["triples"] = [list(each.values()) if isinstance(each, dict) else each for each in values["triples"]]
    return values


def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    where = next((part for part in first["loc"][1:] if isinstance(part, str)), "the body, which must be JSON")
    return refused(request, InputError(f"{where[:40]}: {first['msg']}: see /docs"))
