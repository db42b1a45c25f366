"""Concise rules: few, weighted and perhaps impure, each of which pays for its conditions.

They are boosted rules, as in SLIPPER [1]_ and MLRules [2]_. Ours have all their weights refitted,
are revised once others have joined, and stop by a price for each condition.

References
----------
.. [1] W. W. Cohen and Y. Singer, A Simple, Fast, and Effective Rule Learner, 1999.
.. [2] K. Dembczyński, W. Kotłowski and R. Słowiński, Maximum Likelihood Rule Ensembles, 2008.
"""

from roughsets.induction.concise.inducing import concise_rules

__all__ = ["concise_rules"]
