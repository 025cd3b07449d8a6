"""From a story's future to its HTTP answer, whole or as it grows."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from kg_loader.errors import InputError, StoryError, TalegraphError

from .worker import BusyError

STREAM = "application/x-ndjson"
STATUSES = {InputError: 422, BusyError: 429, StoryError: 500, TalegraphError: 503}

Values = dict[str, Any]


def refusal(error: BaseException) -> tuple[int, Values]:
    """Return the status and the body for an error."""
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            return status, {"detail": str(error).encode(errors="backslashreplace").decode()}
    logging.getLogger("uvicorn.error").error("A request failed", exc_info=error)
    return 500, {"detail": "Talegraph failed on this request: see the server's log"}


def refused(request: Request, error: BaseException) -> JSONResponse:
    status, body = refusal(error)
    return JSONResponse(body, status, {"retry-after": "5"} if status == 429 else {})


async def answer(request: Request, start: Callable[[Callable[[Values], None]], Future[Values]]) -> Response:
    """`start` is given a function to report progress to. If the client leaves, its story is dropped."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[Values | None]()
    is_streamed = STREAM in request.headers.get("accept", "")

    def report(line: Values | None) -> None:
        if is_streamed or line is None:
            loop.call_soon_threadsafe(lines.put_nowait, line)

    async def drop_on_leaving() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        future.cancel()

    async def stream(line: Values | None) -> AsyncIterator[str]:
        try:
            while line:
                yield json.dumps(line) + "\n"
                line = await lines.get()
            yield json.dumps(refusal(error)[1] if (error := future.exception()) else {"story": future.result()}) + "\n"
        finally:
            future.cancel()

    future = start(report)
    future.add_done_callback(lambda _: report(None))
    watching = asyncio.create_task(drop_on_leaving())
    try:
        first = await lines.get()  # bad input fails before any progress, and so gets its status
    finally:
        watching.cancel()
    if future.cancelled():
        return Response(status_code=499)
    if first:
        return StreamingResponse(stream(first), media_type=STREAM)
    return refused(request, error) if (error := future.exception()) else JSONResponse(future.result())
