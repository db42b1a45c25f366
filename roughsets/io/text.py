"""From a file to its bytes, and from bytes to lines."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.io.limits import check_limit

BYTES_AT_A_TIME = 2**18  # which stay in the processor's cache

# Among all that chardet knows, a tiny file can come out in some rare code page.
_COMMON_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254"
    " cp1255 cp1256 gb18030 big5 cp932 cp949"
)


def at_line(number: int, problem: str) -> RoughSetsError:
    """Return the error for a problem on one line."""
    return RoughSetsError(f"Line {number} {problem}")


@dataclass(frozen=True)
class Text:
    """UTF-8 with \\n line ends, from the offset `start`, where line `first_line` begins."""

    data: bytes
    start: int = 0
    first_line: int = 1

    def lines(self, comments: str | tuple[str, ...] = ()) -> Iterator["Line"]:
        """Yield the lines that are neither blank nor comments."""
        start, number = self.start, self.first_line
        while start < len(self.data):
            end = self.data.find(b"\n", start) + 1 or len(self.data)
            content = self.data[start:end].decode().strip()
            if content and not content.startswith(comments):
                yield Line(number, content, Text(self.data, end, number + 1))
            start, number = end, number + 1

    def first(self, comments: str | tuple[str, ...] = ()) -> str:
        """Return the first line that is neither blank nor a comment, or nothing."""
        return next((line.content for line in self.lines(comments)), "")

    def each_line(self) -> Iterator[str]:
        """Yield every line as it is, with its line end."""
        stream = io.BytesIO(self.data)
        stream.seek(self.start)
        return map(bytes.decode, stream)

    def _line_ends(self) -> Iterator[tuple[int, Array]]:
        data = np.frombuffer(self.data, np.uint8)
        for start in range(self.start, len(data), BYTES_AT_A_TIME):
            yield start, data[start : start + BYTES_AT_A_TIME] == ord("\n")

    def count_lines(self) -> int:
        """Count the lines, empty or not."""
        n_ended = sum(int(np.count_nonzero(flags)) for _, flags in self._line_ends())
        return n_ended + (not self.data.endswith(b"\n"))

    def filled_lines(self) -> Array:
        """Return the numbers of the lines that are not empty."""
        ends = [start + np.flatnonzero(flags) for start, flags in self._line_ends()]
        lengths = np.diff(np.concatenate([[self.start - 1], *ends, [len(self.data)]])) - 1
        return (self.first_line + np.flatnonzero(lengths)).astype(np.uint32)

    def from_line(self, number: int) -> "Text":
        """Return the text from the start of a later line."""
        start = self.start
        for _ in range(number - self.first_line):
            start = self.data.find(b"\n", start) + 1 or len(self.data)
        return Text(self.data, start, number)

    def holds(self, part: bytes) -> bool:
        """Say whether `part` occurs."""
        first = self.data.find(part[:1], self.start)  # one byte is found far faster
        return first >= 0 and self.data.find(part, first) >= 0

    def rest(self) -> bytes:
        """Return a copy of the bytes from `start`."""
        return self.data[self.start :]

    def replaced(self, data: bytes) -> "Text":
        """Return other bytes under the same line numbers."""
        return Text(data, 0, self.first_line)

    def without_comments(self, mark: bytes) -> "Text":
        """Blank the lines that start with `mark`."""
        if not self.holds(mark):
            return self
        return self.replaced(re.sub(rb"(?m)^[ \t]*" + re.escape(mark) + rb".*", b"", self.rest()))


@dataclass(frozen=True)
class Line:
    """A line without its padding, and the text after it."""

    number: int
    content: str
    after: Text

    def match(self, pattern: str, expected: str) -> re.Match[str]:
        """Match the whole line in any case, or raise an error that says what was `expected`."""
        if found := re.fullmatch(pattern, self.content, re.IGNORECASE):
            return found
        raise at_line(self.number, f"should be {expected}, but it is {self.content[:60]!r}.")


def load(source: Path | IO[Any] | None) -> bytes:
    """Return the bytes of a file, a stream or (for None) standard input, unpacked if gzipped."""
    try:
        if isinstance(source, Path):
            data = source.read_bytes()
        else:
            data = (source or sys.stdin.buffer).read()
    except OSError as error:
        raise RoughSetsError(f"Cannot read it: {error.strerror or error}.") from None
    except UnicodeError as error:
        raise RoughSetsError(f"{error}. Give its path, or open it in binary mode.") from None
    if isinstance(data, str):
        return data.encode()
    return _unpack(data) if data.startswith(b"\x1f\x8b") else data


def _unpack(packed: bytes) -> bytes:
    try:
        stream = gzip.GzipFile(fileobj=io.BytesIO(packed))
        size = 0
        while piece := stream.read(2**22):  # measure first, so that a refusal needs no memory
            size += len(piece)
            check_limit("bytes once unpacked", size)
        return gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise RoughSetsError(f"The gzip file is damaged or cut short: {error}.") from None


def decode(data: bytes, encoding: str | None) -> tuple[Text, str]:
    """Return the text, and the encoding that was given or detected."""
    detected = encoding is None
    if detected:
        import chardet

        window = 2**16 if data.isascii() else len(data)  # one accent at the very end matters
        choices = _COMMON_ENCODINGS.split()
        encoding = chardet.detect(data, max_bytes=window, include_encodings=choices)["encoding"]
    if encoding is None:
        raise RoughSetsError("It is in no format that can be read. If it is text, give encoding=.")
    try:
        if not (detected and encoding == "ascii"):  # that is UTF-8 as it stands
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError:
        raise RoughSetsError(f"There is no text encoding {encoding!r}.") from None
    except UnicodeError as error:
        raise RoughSetsError(f"It is not in {encoding}: {error}. Give encoding=.") from None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(data), encoding


def companion(path: Path | None, suffix: str) -> Text | None:
    """Return the text of the file beside `path` that has its stem and this suffix."""
    if path is None or not path.name:
        return None
    unpacked = path.with_suffix("") if path.suffix == ".gz" else path
    beside = unpacked.with_suffix(suffix)
    if not beside.is_file():  # as files from DOS are named
        beside = beside.with_suffix(suffix.upper())
    if not beside.is_file() or beside.samefile(path):
        return None
    return decode(load(beside), None)[0]
