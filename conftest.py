import os

os.environ["MPLBACKEND"] = "Agg"  # the plots' examples open no window

# Whether a kernel is interpreted goes by the clock. tests/both_ways.py compares the two ways.
os.environ.setdefault("ROUGHSETS_COMPILE", "1")
