"""Claims about all decision tables: their language, and the search for counterexamples."""

from roughsets.claims.proving import Proof, prove
from roughsets.claims.refutation import ClaimCheck, check_claim, refute
from roughsets.claims.search.counterexample import Counterexample

__all__ = ["ClaimCheck", "Counterexample", "Proof", "check_claim", "prove", "refute"]
