"""Proofs for all sizes, and the lemmas that they may assume."""
