"""Progress of long work, shown on a terminal only."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(label: str, unit: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done. Quick work shows nothing."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, unit=f" {unit}", total=total, delay=1, leave=False, miniters=0) as bar:
        yield bar.update


def tracked(items: Collection[T], label: str, unit: str) -> Iterator[T]:
    """Yield the items, and show how many are done."""
    with progress(label, unit, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
