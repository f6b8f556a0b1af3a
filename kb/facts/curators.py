"""The name under which a decision, a sign-off or a verdict is recorded."""

import getpass

from loaders.errors import InputError
from loaders.records import MAX_NAME, tidy


def curator(by: str | None) -> str:
    """Without a name, it is the user's login."""
    name = tidy(by or "") or getpass.getuser()
    if len(name) > MAX_NAME:
        raise InputError(f"A curator's name may hold at most {MAX_NAME:,} characters")
    return name
