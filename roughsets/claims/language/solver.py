"""Calling z3, which is optional."""

from importlib import import_module
from typing import Any

from roughsets._clock import now
from roughsets.errors import TimeLimitError

WITHOUT_Z3 = "It needs z3, from the extra 'prove': pip install '.[prove]' in a clone."
_LONGEST_CALL = 5  # seconds, for the few parts of z3 that do not count their work


class Solver:
    """One script. Its `rlimit` is in z3's own measure of work, which is the same on any machine.

    Raises ImportError without z3.
    """

    def __init__(self, script: str, deadline: float, context: Any = None, **options: Any) -> None:
        self.z3 = import_module("z3")
        self.context = context or self.z3.Context()
        self._deadline = deadline
        self._solver = self.z3.SimpleSolver(ctx=self.context)
        self._solver.set(**options, ctrl_c=False)
        self._solver.from_string(script)

    def check(self, *assumed: str, longest: float = _LONGEST_CALL) -> str:
        """Return "sat", "unsat" or "unknown", given that the flags are true, or false after a -."""
        if (seconds := self._deadline - now()) <= 0:
            raise TimeLimitError("The time limit has passed.")
        self._solver.set(timeout=max(int(1000 * min(seconds, longest)), 1))
        flags = (self.z3.Bool(each.removeprefix("-"), self.context) for each in assumed)
        signed = (
            ~flag if name[0] == "-" else flag for name, flag in zip(assumed, flags, strict=True)
        )
        return str(self._solver.check(*signed))

    def core(self) -> set[str]:
        """Return the flags that the last "unsat" needed."""
        return {each.decl().name() for each in self._solver.unsat_core()}

    def values(self) -> dict[str, Any]:
        """Return the constants of the last "sat", as truth values or fractions."""
        model, z3 = self._solver.model(), self.z3
        found = {each.name(): model[each] for each in model.decls() if each.name().startswith("=")}
        for name, value in found.items():
            if z3.is_algebraic_value(value):
                value = value.approx(6)
            found[name] = z3.is_true(value) if z3.is_bool(value) else value.as_fraction()
        return found
