"""The files in which kernels' machine code is kept."""

import hashlib
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numba
from numba.core import serialize

from roughsets._files import replacing
from roughsets.errors import RoughSetsError


class CodeFiles:
    """Stands in for numba's index of a kernel's files, which two processes can mix up.

    Each file is named after all that its code depends on, and is written whole or not at all. One
    that is damaged or cannot be written is done without.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    @classmethod
    def serving(cls, dispatcher: Any, checksum: int) -> Self:
        """Take over the files of a dispatcher, in the folder that numba has chosen for them."""
        function = dispatcher.py_func
        name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
        versions = f"{checksum:08x}-{numba.__version__}-{sys.implementation.cache_tag}"
        files = cls(Path(dispatcher.stats.cache_path), f"{name}-{versions}")
        dispatcher._cache._cache_file = files
        return files

    def _path(self, key: Any) -> Path:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return self._folder / f"{self._name}-{digest[:16]}.nbc"

    def exist(self) -> bool:
        """Say whether there is code for any type of argument."""
        return any(self._folder.glob(f"{self._name}-*.nbc"))

    def load(self, key: Any) -> Any:
        """Return the code for some types of argument on this processor, or None."""
        with suppress(OSError):
            content = self._path(key).read_bytes()
            if content and content[-4:] == _checksum(content[:-4]):
                return pickle.loads(content[:-4])
        return None

    def save(self, key: Any, code: Any) -> None:
        """Keep that code."""
        content = serialize.dumps(code)
        with suppress(RoughSetsError), replacing(self._path(key)) as stream:
            stream.write(content + _checksum(content))


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
