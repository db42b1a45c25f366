"""Claims on relations, coverings and fuzzy sets, by sets and loops. It imports nothing of ours."""

import ast
import math
import operator
import re
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from tests.twins.claims import OPERATORS, tree

NOISE = 1e-9


class Undefined(Exception):
    pass


class Model:
    """A mapping is a dict by object, and a set of attributes has their names."""

    def __init__(self, n, cells, decision, **letters):
        """`cells` has each attribute's column of pairs: a value, and whether it is known."""
        self.U, self.cells = frozenset(range(n)), cells
        classes = {x: frozenset(y for y in self.U if decision[y] == decision[x]) for x in self.U}
        self.names = {"U": self.U, "C": frozenset(cells), "n": n, "D": classes, **letters}
        self.names |= {
            "len": len, "abs": abs, "all": all, "any": any, "sum": sum, "min": min, "max": max,
            "log2": math.log2, "ln": math.log, "sqrt": math.sqrt,
            "union": lambda sets: frozenset().union(*sets),
            "intersection": lambda sets: self.U.intersection(*sets),
            "value": lambda x, a: cells[a][x][0],
            "known": lambda x, a: cells[a][x][1],
        }  # fmt: skip
        for text in WORDS:
            self.names = self.with_definition(text, self.names)

    def with_definition(self, text, names):
        head, body = text.split(" = ", 1)
        name, _, parameters = head.rstrip(")").partition("(")

        def function(*arguments):
            own = zip(parameters.split(", "), arguments, strict=True) if parameters else ()
            return self.value(tree(body), names | dict(own))

        function.is_constant = not parameters
        return names | {name: function}

    def truth(self, text, definitions=()):
        """Return True or False, or None where a term is undefined."""
        names = reduce(
            lambda names, each: self.with_definition(each, names), definitions, self.names
        )
        try:
            return self.value(tree(text), names)
        except (ZeroDivisionError, ValueError):
            return None

    def outcome(self, given, claim, definitions=()):
        """Return whether the claim holds, or None if it is undefined or the premise fails."""
        return (
            self.truth(claim, definitions) if self.truth(given or "0 == 0", definitions) else None
        )

    def granule(self, by, x):
        if isinstance(by, dict):
            return by[x]

        def row(y):
            return [value if known else None for value, known in (self.cells[a][y] for a in by)]

        return frozenset(y for y in self.U if row(y) == row(x))

    def loops(self, clauses, names):
        if not clauses:
            yield names
            return
        for member in self.value(clauses[0].iter, names):
            within = names | {clauses[0].target.id: member}
            if all(self.value(test, within) for test in clauses[0].ifs):
                yield from self.loops(clauses[1:], within)

    def value(self, node, names):
        def of(*nodes):
            return [self.value(each, names) for each in nodes]

        match node:
            case ast.Constant(value):
                return Fraction(str(value))
            case ast.Name(name):
                return names[name]() if getattr(names[name], "is_constant", 0) else names[name]
            case ast.BoolOp(op, parts):
                return (all if isinstance(op, ast.And) else any)(of(*parts))
            case ast.UnaryOp(ast.Invert(), part):
                return self.complement(*of(part))
            case ast.UnaryOp(op, part):
                return not of(part)[0] if isinstance(op, ast.Not) else -of(part)[0]
            case ast.BinOp(ast.Name("U"), ast.Div(), by):
                return frozenset(self.granule(*of(by), x) for x in self.U)
            case ast.BinOp(left, op, right):
                return combined(type(op), *of(left, right))
            case ast.Compare(first, ops, others):
                sides = zip(ops, pairwise(of(first, *others)), strict=True)
                return all(related(type(op), *pair) for op, pair in sides)
            case ast.IfExp(test, body, orelse):
                return of(body if of(test)[0] else orelse)[0]
            case ast.Subscript(value, index):
                places = index.elts if isinstance(index, ast.Tuple) else [index]
                return reduce(operator.getitem, of(value, *places))
            case ast.Set(items):
                return frozenset(of(*items))
            case ast.GeneratorExp(item, clauses) | ast.SetComp(item, clauses):
                items = [self.value(item, each) for each in self.loops(clauses, names)]
                return frozenset(items) if isinstance(node, ast.SetComp) else items
            case ast.DictComp(ast.Name(x), image, clauses):
                return {each[x]: self.value(image, each) for each in self.loops(clauses, names)}
            case ast.Call(function, arguments):
                function, *arguments = of(function, *arguments)
                return (
                    function(*arguments)
                    if callable(function)
                    else self.granule(function, *arguments)
                )
        raise NotImplementedError(ast.dump(node))

    def complement(self, value):
        if isinstance(value, dict):
            return {x: self.complement(each) for x, each in value.items()}
        return self.U - value if isinstance(value, frozenset) else 1 - value


WORDS = [
    "lower(X, S) = {x for x in U if all(y in X for y in S(x))}",
    "upper(X, S) = {x for x in U if len(S(x) & X) > 0}",
    "boundary(X, S) = upper(X, S) - lower(X, S)",
    "pos(P) = union(lower(k, P) for k in U / D)",
    "gamma(P) = len(pos(P)) / n",
    "inverse(S) = {x: {y for y in U if x in S(y)} for x in U}",
    "serial(S) = upper(U, S) == U",
    "reflexive(S) = all({x} <= S(x) for x in U)",
    "symmetric(S) = S == inverse(S)",
    "transitive(S) = all(z in S(x) for x in U for y in S(x) for z in S(y))",
]


def combined(op, left, right):
    if isinstance(left, dict):
        return {x: combined(op, left[x], right[x]) for x in left}
    if isinstance(left, frozenset):
        return OPERATORS[op](left, right)
    if op is ast.Div:
        return (left if isinstance(left, float) else Fraction(left)) / snapped(right)
    return {ast.BitOr: max, ast.BitAnd: min, ast.Pow: pow}.get(op, OPERATORS[op])(left, right)


def snapped(number):
    return 0 if abs(number) < NOISE else number


def related(op, left, right):
    if op in (ast.In, ast.NotIn):
        return (left in right) == (op is ast.In)
    if isinstance(left, dict):
        within, around = (
            all(related(o, left[x], right[x]) for x in left) for o in (ast.LtE, ast.GtE)
        )
        return OPERATORS[op](around, within) if within or around else op is ast.NotEq
    if isinstance(left, frozenset | bool | str):
        return OPERATORS[op](left, right)
    return OPERATORS[op](snapped(left - right), 0)


def random_model(rng, has_gaps=False):
    n, steps = rng.choice([1, 2, 2, 3, 3, 4]), rng.choice([1, 2, 4])
    objects, attributes = range(n), "abc"[: rng.randint(0, 3)]

    def some(items):
        share = rng.choice([0.2, 0.5, 0.9])
        return frozenset(each for each in items if rng.random() < share)

    def degree():
        return Fraction(rng.randint(0, steps), steps)

    def covering():
        sets = {some(objects) for _ in range(rng.randint(1, 4))}
        return frozenset(sets | {frozenset(objects).difference(*sets)}) - {frozenset()}

    makers = {
        "PQR": lambda: some(attributes),
        "XYZ": lambda: some(objects),
        "ST": lambda: {x: some(objects) for x in objects},
        "KL": covering,
        "AB": lambda: {x: degree() for x in objects},
        "FG": lambda: {x: {y: degree() for y in objects} for x in objects},
        ("alpha", "beta"): degree,
    }
    letters = {letter: make() for letters, make in makers.items() for letter in letters}
    cells = {
        a: [(degree(), not has_gaps or rng.random() < 0.7) for _ in objects] for a in attributes
    }
    return Model(n, cells, [rng.randrange(3) for _ in objects], **letters)


def model_of(counterexample):
    """Read a counterexample from its JSON."""
    found = counterexample.to_dict()
    sets, table = found["sets"], found["table"]
    decision, values = table.pop("d"), sets.pop("value", table)
    known = sets.pop("known", {a: [True] * len(decision) for a in table})

    def read(value):
        if isinstance(value, dict):
            return {int(x): read(each) for x, each in value.items()}
        if isinstance(value, list):
            return frozenset(frozenset(each) if isinstance(each, list) else each for each in value)
        return Fraction(value)

    if values is not table:
        values = {a: map(Fraction, column) for a, column in values.items()}
    cells = {a: list(zip(values[a], known[a], strict=True)) for a in table}
    return Model(
        len(decision), cells, decision, **{name: read(each) for name, each in sets.items()}
    )


def random_claim(rng):
    """Return a premise, or None, and a claim. Its sides differ in little, so that many are true."""
    pick = rng.choice
    topic = pick(["relations", "relations", "coverings", "fuzzy", "cells", "blocks"])

    def granule(x):
        near = "all(abs(value({x}, a) - value(z, a)) <= alpha for a in {P})"
        alike = "all(not known({x}, a) or value({x}, a) == value(z, a) for a in {P})"
        tested = f"{{z for z in U if {pick([near, alike]).format(x=x, P=pick('PQ'))}}}"
        forms = {
            "relations": [f"S({x})", f"S({x})", f"T({x})", f"inverse(S)({x})", f"(S & T)({x})"],
            "coverings": [
                f"{op}(k for k in {pick('KKL')} if {x} in k)" for op in ("union", "intersection")
            ],
            "fuzzy": [f"{{z for z in U if F[{x}, z] {pick(['>', '>='])} alpha}}"],
            "cells": [tested, tested, f"P({x})"],
            "blocks": [f"P({x})", f"Q({x})", f"D({x})", f"(P | Q)({x})"],
        }
        return pick(forms[topic])

    def family():
        forms = ["K", "L", "{k for k in K if k <= X}", "(K | L)", "{k & X for k in K}", "(K - L)"]
        return pick(forms if topic == "coverings" else ["U / D", f"{{{granule('w')} for w in U}}"])

    def objects(depth):
        if not depth:
            return pick(["X", "X", "Y", "U", "~X"])
        inner = objects(depth - 1)
        return pick([
            f"{{x for x in U if {granule('x')} <= {inner}}}",
            f"{{x for x in U if {granule('x')} & {inner} != ~U}}",
            f"{{x for x in U if len({granule('x')} & {inner}) >= {pick(['2', 'beta * n'])}}}",
            f"{pick(['union', 'intersection'])}({granule('x')} for x in {inner})",
            f"union(m for m in {family()} if m <= {inner})",
        ])  # fmt: skip

    def at(x):
        size = f"len({granule(x)}{pick(['', '', ' & X', ' - X'])})"
        if topic == "fuzzy":
            op, domain = pick(["min", "max", "sum"]), pick(["U", "U", "X"])
            body = pick(["min(F[{x}, y], A[y])", "max(1 - F[{x}, y], A[y])", "F[{x}, y] * B[y]"])
            return pick(
                [f"A[{x}]", f"(A | ~B)[{x}]", f"{op}({body.format(x=x)} for y in {domain})"]
            )
        share = f"{size} / len({granule(x)})"
        return pick([size, size, share, f"log2({size})", f"(1 / {size} if {size} > 0 else 0)"])

    def number():
        loop = f"{pick(['sum', 'sum', 'min', 'max'])}({at('x')} for x in {pick(['U', 'U', 'X'])})"
        one = pick([loop, loop, loop, f"len({objects(1)})", f"len({family()})"])
        return pick([one, one, f"{one} / n", f"-{one}", f"{one} * alpha", f"sqrt({one})"])

    one = pick([lambda: objects(pick([1, 1, 2])), number, number, lambda: at("v")])()
    letters = [each for each in [*"SPXKAF", "alpha"] if re.search(rf"\b{each}\b", one)]
    smaller = pick(letters or ["X"])
    larger = "beta" if smaller == "alpha" else chr(ord(smaller) + 1)
    is_set = one.startswith(("{", "union", "intersection"))
    others = [one.replace("in X", "in U"), objects(1) if is_set else pick(["0", "1", "2", "n"])]
    other = pick([re.sub(rf"\b{smaller}\b", larger, one)] * 3 + others)
    claim = f"{one} {pick(['<=', '<=', '<=', '>=', '>=', '>=', '==', '<', '!='])} {other}"
    if "(v)" in claim or "[v" in claim or "v in k" in claim or "(v," in claim:
        claim = f"{pick(['all', 'all', 'any'])}({claim} for v in {pick(['U', 'X'])})"
    premises = {
        "relations": ["reflexive(S)", "transitive(S)", "serial(S)", "symmetric(S)"],
        "coverings": ["len(K) == 2", "X in K"],
    }.get(topic, ["len(U / D) == 2", "alpha > 0.5"])
    chosen = [f"{smaller} <= {larger}"] * (rng.random() < 0.8) + rng.sample(
        premises, pick([0, 0, 1, 2])
    )
    return " and ".join(chosen) or None, claim
