"""The command line. Its modules import the heavy ones only when a command runs."""

from kb.cli import building, looking, serving  # noqa: F401  (they add their commands)
from kb.cli.common import app

__all__ = ["app"]
