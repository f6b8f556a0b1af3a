"""The settings of the managed Neo4j and of its JVM. They are written anew at each start."""

import os
import socket
from pathlib import Path

import psutil

from kb.errors import DatabaseError
from kb.runtime.server import welcome
from kb.runtime.server.access import Access

_LEAST_MEGABYTES = 512
_MOST_MEGABYTES = 8192

# LOAD CSV may read no file and reach no address, whoever sends the query.
_NO_READING_OUTSIDE = {
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
}

# With Neo4j's defaults, 3 GB of transaction logs lie beside a store of 200 MB.
_SMALL_LOGS = {
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "64m",
    "db.tx_log.preallocate": "false",
    "db.checkpoint": "VOLUME",
}

# Each list of texts takes whole blocks, and ours are short. With Neo4j's 120 bytes, those blocks were mostly empty
# and half of the graph. Only a new database takes this setting.
_SMALL_BLOCKS = {"internal.dbms.block_size.array_properties": "56"}

# Neo4j links a node's edges anew, by type, once it has 50. An abstract has about 150, and is read no faster for that.
_LATE_GROUPING = {"db.relationship_grouping_threshold": "250"}

# A write that finds the disk full leaves half an entry at the end of the transaction log. Recovery drops such a
# tail. But a Neo4j that lives on appends to it, even while shutting down, and then the log can never be read again.
# So the JVM ends at the first such error, just as if it had been killed.
_END_WHEN_THE_DISK_IS_FULL = (
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:AbortVMOnException=java.io.IOException",
    "-XX:AbortVMOnExceptionMessage=No space left on device",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:-CreateCoredumpOnCrash",
)

# With its defaults, the JVM spent a third of a first load on compiling. Inlining less saves most of that.
_LESS_COMPILING = ("-XX:MaxInlineLevel=6", "-XX:InlineSmallCode=500", "-XX:FreqInlineSize=120")


def memory_in_megabytes() -> int:
    """For the heap and the page cache each: MESHKB_NEO4J_MB, else an eighth of the machine's memory."""
    if chosen := os.environ.get("MESHKB_NEO4J_MB"):
        if not chosen.isdecimal() or int(chosen) < _LEAST_MEGABYTES:
            raise DatabaseError(f"MESHKB_NEO4J_MB must be a whole number from {_LEAST_MEGABYTES}, not {chosen!r}")
        return int(chosen)
    an_eighth = psutil.virtual_memory().total // 2**20 // 8
    return min(max(an_eighth, _LEAST_MEGABYTES), _MOST_MEGABYTES)


def _loopback_only(access: Access) -> dict[str, str]:
    return {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"127.0.0.1:{access.bolt}",
        "server.bolt.advertised_address": f"localhost:{access.bolt}",
        "server.http.enabled": "true",
        "server.http.listen_address": f"127.0.0.1:{access.http}",
        "server.http.advertised_address": f"localhost:{access.http}",
        "dbms.security.auth_enabled": "true",  # even on loopback, since its HTTP answers any origin
        "dbms.usage_report.enabled": "false",
    }


def _browser(access: Access) -> dict[str, str]:
    address = f"http://localhost:{access.http}/browser"
    # Browser would load analytics and fonts from other hosts even with telemetry off.
    policy = (
        "default-src 'self'; img-src 'self' data:; font-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        f"worker-src 'self' blob:; connect-src 'self' ws://localhost:{access.bolt} ws://127.0.0.1:{access.bolt}; "
        "frame-ancestors 'none'"
    )
    return {
        "dbms.security.http_static_content_security_policy_header": policy,
        "client.allow_telemetry": "false",
        "browser.post_connect_cmd": welcome.commands(f"{address}/meshkb.html"),
    }


def write_configuration(home: Path, access: Access, megabytes: int) -> None:
    for name in ("conf", "web", "logs"):
        (home / name).mkdir(exist_ok=True)
    settings = {
        **_loopback_only(access),
        **_browser(access),
        **_NO_READING_OUTSIDE,
        **_SMALL_LOGS,
        **_SMALL_BLOCKS,
        **_LATE_GROUPING,
        "server.memory.pagecache.size": f"{megabytes}m",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # stops in 1 s instead of 10
    }
    (home / "conf/neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    # The only names that the JVM can resolve. Neo4j looks a name up before it refuses the address,
    # and a look-up alone would carry data out.
    (home / "conf/hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n", encoding="utf-8")


def jvm_options(home: Path, megabytes: int) -> list[str]:
    return [
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Dfile.encoding=UTF-8",
        f"-Djdk.net.hosts.file={home / 'conf/hosts'}",
        "-XX:+UseParallelGC",
        *_LESS_COMPILING,
        "-XX:+ExitOnOutOfMemoryError",
        *_END_WHEN_THE_DISK_IS_FULL,
        f"-Xms{megabytes // 4}m",
        f"-Xmx{megabytes}m",
    ]


def environment(home: Path) -> dict[str, str]:
    """The user's own, with the system's error messages in English, as the JVM is told to expect them."""
    variables = dict(os.environ)
    if whole_locale := variables.pop("LC_ALL", None):
        variables["LC_CTYPE"] = whole_locale  # which decides how file names are encoded
    return variables | {"LC_MESSAGES": "C", "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
