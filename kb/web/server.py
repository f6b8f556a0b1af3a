"""The application, and running it."""

import ipaddress
import re
import socket
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from kb import InputError, KnowledgeBase
from kb.web import annif, routes, scripts
from kb.web.errors import explain_errors
from kb.web.guard import Guard
from kb.web.jobs import Jobs
from kb.web.suggesting import Suggester

SHORTEST_TOKEN = 16


def _is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def create_app(kb: KnowledgeBase, token: str | None = None, address: str = "127.0.0.1") -> FastAPI:
    # FastAPI's own pages for OpenAPI load scripts from the network, so only the document is served.
    app = FastAPI(title="meshkb", version=version("meshkb"), docs_url=None, redoc_url=None)
    app.state.kb = kb.without_building()
    app.state.suggester = Suggester(app.state.kb)
    app.state.jobs = Jobs()
    app.include_router(routes.router)
    app.include_router(annif.router)
    app.include_router(scripts.router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, token=token, loopback=_is_loopback(address), address=address)
    explain_errors(app)
    return app


def listen(host: str, port: int, token: str | None) -> socket.socket:
    if stray := re.search(r"[^\x20-\x7e\xa0-\xff]", token or ""):
        raise InputError(f"MESHKB_TOKEN holds the character {stray[0]!r}, which an HTTP header cannot carry")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not _is_loopback(str(address[0])) and len(token or "") < SHORTEST_TOKEN:
            raise InputError(f"To listen beyond loopback, set MESHKB_TOKEN to {SHORTEST_TOKEN} characters or more")
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}; try another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
    return listener


def run(kb: KnowledgeBase, listener: socket.socket, token: str | None) -> None:
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    scripts.fetch_ahead()
    kb.warm_up()
    print(f"Review page: http://{host}:{port}/   (Ctrl-C ends it)", flush=True)
    config = uvicorn.Config(create_app(kb, token, address), log_level="warning")
    uvicorn.Server(config).run([listener])
