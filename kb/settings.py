"""Where a knowledge base lives: its folder, and the Neo4j that holds its graph."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from kb.errors import DatabaseError

# For our own processes. A build makes millions of small tuples and no cycles, so collecting often is waste.
GC_THRESHOLD = (200_000, 20, 100)
# Seconds. A thread that talks to Neo4j waits so long for the interpreter after each call; the default is 0.005.
SWITCH_INTERVAL = 0.0005


def default_folder() -> Path:
    return Path(os.environ.get("MESHKB_DIR") or user_data_path("meshkb") / "default")


def demo_folder() -> Path:
    return user_data_path("meshkb") / "demo"


@dataclass(frozen=True)
class Login:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    browser: str = ""  # a link to Neo4j Browser, with the connection filled in

    @staticmethod
    def on_loopback(bolt_port: int, http_port: int, password: str) -> "Login":
        link = f"http://localhost:{http_port}/browser/?dbms=bolt://neo4j@localhost:{bolt_port}"
        return Login(f"bolt://127.0.0.1:{bolt_port}", "neo4j", password, browser=link)


def external() -> Login | None:
    """The Neo4j that MESHKB_URI points at. Its Browser is taken to be on Neo4j's usual port."""
    if not (uri := os.environ.get("MESHKB_URI")):
        return None
    if "@" in uri:
        raise DatabaseError("Put the login in MESHKB_USER and MESHKB_PASSWORD, not in MESHKB_URI")
    user, address = os.environ.get("MESHKB_USER") or "neo4j", urlsplit(uri)
    link = f"http://{address.hostname}:7474/browser/?dbms={address.scheme}://{user}@{address.netloc}"
    return Login(uri, user, os.environ.get("MESHKB_PASSWORD", ""), os.environ.get("MESHKB_DATABASE") or None, link)
