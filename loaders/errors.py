"""What can go wrong with input. Each error reads well as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class MeshkbError(Exception):
    """The base of every error that a user can act on."""


class InputError(MeshkbError):
    """A file or an argument is not what it should be."""


class UnknownFormatError(InputError):
    """A file is in no format that we read."""


class NetworkError(MeshkbError):
    """A download or a service failed."""


@contextmanager
def located(name: str, place: str) -> Iterator[None]:
    """Report a bad value with the file and the place that hold it."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise InputError(f"{name}, {place}: {error}") from None
