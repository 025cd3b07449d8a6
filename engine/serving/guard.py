"""Who may ask: no other web site, and beyond loopback only holders of the token."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 65_536  # bytes
TOO_LARGE = f"the body is too large: send at most {MAX_BODY:,} bytes"
OPEN = ("/", "/docs", "/health", "/openapi.json")  # like the page's files, they hold nothing of the user's
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}


def is_loopback(host: str) -> bool:
    """Return whether a name or address is surely this computer's own."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """With no token, `Host` must be loopback, or a site could point a name of its own at this computer."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            size += len((message := await receive()).get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if refusal := self._refusal(scope["path"], Headers(scope=scope)):
            app = JSONResponse(
                {"detail": refusal[1]}, refusal[0], {"www-authenticate": "Bearer"} if refusal[0] == 401 else {}
            )
        await app(scope, counted, stamped)

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host, is_open = headers.get("host", "").lower(), path in OPEN or path.startswith("/page/")
        try:
            name, origin = urlsplit(f"//{host}").hostname, urlsplit(headers.get("origin", f"//{host}")).netloc.lower()
        except ValueError:
            return 400, "the Host or Origin header is malformed"
        if not self._token and not is_loopback(name or ""):
            return 403, "this server answers only to localhost: give it a token to use another name"
        if origin != host or (not is_open and headers.get("sec-fetch-site", "none") not in {"none", "same-origin"}):
            return 403, "requests from other web sites are refused"
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), (self._token or "").encode())
        if self._token and not is_open and not is_known:
            return 401, "the token is missing or wrong: send Authorization: Bearer TOKEN"
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return 413, TOO_LARGE
        return None
