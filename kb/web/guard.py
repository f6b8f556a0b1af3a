"""Who may ask, and how much. Checked before any route runs."""

import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 10 * 2**20
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass
class Guard:
    app: ASGIApp
    token: str | None
    loopback: bool
    address: str = "127.0.0.1"

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, path = Headers(scope=scope), scope["path"]
        host, data = headers.get("host", ""), path.startswith(("/api", "/v1"))
        # Another site can point its own name at 127.0.0.1, and would then count as our origin.
        if self.loopback and re.sub(r":\d+$", "", host).strip("[]").lower() not in (*_LOOPBACK_NAMES, self.address):
            return 403, "Use localhost as the host name"
        foreign = "origin" in headers and headers["origin"].partition("://")[2] != host
        if data and (foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return 403, "Requests from other sites are refused"
        if self.token and data and not (self.loopback and path.startswith("/v1")):
            given = headers.get("authorization", "").encode()
            if not secrets.compare_digest(given, f"Bearer {self.token}".encode()):
                return 401, "Send the token, as: Authorization: Bearer TOKEN"
        if "transfer-encoding" in headers:
            return 411, "Send a Content-Length"
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return 413, f"A request may hold at most {MAX_BODY // 2**20} MB"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, with_headers)
