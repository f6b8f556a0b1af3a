"""Dataclasses of arrays, saved as NumPy and JSON files: reading them runs no code."""

import hashlib
import json
import os
import zlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
from scipy import sparse

from analytics.arrays import Array

T = TypeVar("T")

SHIPPED = Path(__file__).parent / "models"
DamagedError = zlib.error


def _flatten(value: Any, name: str, arrays: dict[str, Array]) -> Any:
    """The JSON part of a value. Its arrays go to `arrays`."""
    if is_dataclass(value):
        return {f.name: _flatten(getattr(value, f.name), f"{name}.{f.name}", arrays) for f in fields(value)}
    if sparse.issparse(value):
        arrays.update({f"{name}.{part}": getattr(value, part) for part in ("data", "indices", "indptr")})
        return {"csr": [int(size) for size in value.shape]}
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return {"array": True}
    return value


def _restore(kind: Any, plain: Any, name: str, array: Callable[[str], Array]) -> Any:
    if is_dataclass(kind) and isinstance(kind, type):
        hints = get_type_hints(kind)
        return kind(**{key: _restore(hints[key], part, f"{name}.{key}", array) for key, part in plain.items()})
    if isinstance(plain, dict) and "csr" in plain:
        parts = tuple(array(f"{name}.{part}") for part in ("data", "indices", "indptr"))
        return sparse.csr_matrix(parts, shape=tuple(plain["csr"]))
    return array(name) if kind is Array else plain


def save(value: Any, folder: Path) -> None:
    """One file for each array, so that `load` can map them into memory."""
    arrays: dict[str, Array] = {}
    name = type(value).__name__
    plain = _flatten(value, name, arrays)
    folder.mkdir(parents=True, exist_ok=True)
    for key, array in arrays.items():
        np.save(folder / f"{key}.npy", array, allow_pickle=False)
    (folder / f"{name}.json").write_text(json.dumps(plain))
    sizes = {file.name: file.stat().st_size for file in folder.glob(f"{name}.*")}
    (folder / f"{name}.sizes").write_text(json.dumps(sizes))


def is_saved(kind: type, folder: Path) -> bool:
    """Whether every file of it is still there, whole."""
    try:
        sizes = json.loads((folder / f"{kind.__name__}.sizes").read_bytes())
        return all(os.path.getsize(f"{folder}/{name}") == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def load(kind: type[T], folder: Path) -> T:
    plain = json.loads((folder / f"{kind.__name__}.json").read_bytes())
    return _restore(kind, plain, kind.__name__, lambda key: np.asarray(np.load(folder / f"{key}.npy", "c")))


def save_packed(value: Any, file: Path) -> None:
    """One compressed file, for a model that is shipped or handed on."""
    arrays: dict[str, Any] = {}
    plain = json.dumps(_flatten(value, "", arrays)).encode()
    with file.open("wb") as stream:
        np.savez_compressed(stream, json=np.frombuffer(plain, np.uint8), **arrays)


def packed_fields(file: Path) -> dict[str, Any]:
    """The plain fields of a packed file, without reading its arrays."""
    with np.load(file) as packed:
        return json.loads(packed["json"].tobytes())


def digest(value: Any) -> str:
    """Eight hexadecimal digits that change with the value's content."""
    arrays: dict[str, Array] = {}
    hashed = hashlib.blake2b(json.dumps(_flatten(value, "", arrays)).encode(), digest_size=4)
    for array in arrays.values():
        hashed.update(array.tobytes())
    return hashed.hexdigest()


def load_packed(kind: type[T], file: Path) -> T:
    with np.load(file) as packed:
        return _restore(kind, json.loads(packed["json"].tobytes()), "", packed.__getitem__)
