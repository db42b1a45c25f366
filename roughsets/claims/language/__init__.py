"""What a claim says: its parser, its value in one case, and its translation for z3."""
