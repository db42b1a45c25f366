import os
from pathlib import Path

os.environ["MPLBACKEND"] = "Agg"  # the plots' examples open no window

# Two processes that compile one kernel for different types can mix up a cache that they share.
if worker := os.environ.get("PYTEST_XDIST_WORKER"):
    os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parent / ".kernel_cache" / worker)
