"""The language of claims and of formulas: parsed from text, and never run as code."""

import ast
import operator
import re
import warnings
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from roughsets.errors import RoughSetsError, unknown
from roughsets.measures.syntax import (
    ATTRIBUTES,
    NUMBER,
    OBJECTS,
    STATEMENT,
    SUMS,
    Term,
    constant,
    statement,
)
from roughsets.measures.vocabulary import LOG2_E, SUMMANDS, Vocabulary

_LONGEST = 1000  # characters
_DEEPEST = 100
_MOST_TERMS = 5000
_MOST_DIGITS = 100
_HIGHEST_POWER = 32

_AS_TYPED = str.maketrans({
    "−": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=",
    "∪": "|", "∩": "&", "⊆": "<=", "⊇": ">=",
})  # fmt: skip
_IMPLICATION = re.compile(r"(?<![<=-])(?:=+|-+)>|[⇒⟹→]|\b(?:implies|given)\b")
_NO_IMPLICATION = (
    "A premise stands apart from its claim: pass it as given=, or as --given on the command line."
    " Within a statement, write 'A implies B' as 'not A or B'."
)
_NO_EMPTY_SET = "The empty set is written ~U for objects, and C - C for attributes."
_FOLDS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SETS = (OBJECTS, ATTRIBUTES)
#: Each operator, with the sorts that it works on.
_OPERATORS: Mapping[type, tuple[str, tuple[str, ...]]] = {
    ast.Add: ("+", (NUMBER,)),
    ast.Sub: ("-", (NUMBER, *_SETS)),
    ast.Mult: ("*", (NUMBER,)),
    ast.Div: ("/", (NUMBER,)),
    ast.Pow: ("**", (NUMBER,)),
    ast.BitOr: ("|", _SETS),
    ast.BitAnd: ("&", _SETS),
    ast.Lt: ("<", (NUMBER, *_SETS)),
    ast.LtE: ("<=", (NUMBER, *_SETS)),
    ast.GtE: (">=", (NUMBER, *_SETS)),
    ast.Gt: (">", (NUMBER, *_SETS)),
    ast.Eq: ("==", (NUMBER, *_SETS, STATEMENT)),
    ast.NotEq: ("!=", (NUMBER, *_SETS, STATEMENT)),
}


def parse(text: str, sort: str, vocabulary: Vocabulary) -> Term:
    """Return the tree of a text of this sort, or raise an error that points at the mistake."""
    return Parser(text).read(sort, vocabulary)


def as_parsed(text: str) -> str:
    """Return a text as it is parsed: on one line, in plain signs, and without its comments."""
    lines = (line.partition("#")[0] for line in text.translate(_AS_TYPED).splitlines())
    return " ".join(word for line in lines for word in line.split())


class Parser:
    """Reads numbers, sets and comparisons. The parser of claims adds all that binds a name."""

    operators = _OPERATORS

    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > _LONGEST:
            raise RoughSetsError(
                f"A claim, a definition or a formula is text of at most {_LONGEST:,} characters,"
                f" such as 'gain(P) >= 0', not {text!r:.60}."
            )
        self.text = as_parsed(text)
        self._depth = self._terms_read = 0

    def read(self, sort: str, words: Vocabulary) -> Term:
        """Return the text as a term of this sort."""
        return self._term(self._tree(sort), words, sort)

    def _tree(self, sort: str) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if sort == STATEMENT and (found := _IMPLICATION.search(self.text)):
                raise self._error(_NO_IMPLICATION, *found.span()) from None
            if found := re.search("∅", self.text):
                raise self._error(_NO_EMPTY_SET, *found.span()) from None
            place = max((getattr(error, "offset", 0) or len(self.text) + 1) - 1, 0)
            hint = " For equality write ==." if self.text[place : place + 1] == "=" else ""
            raise self._error(f"This cannot be read.{hint}", place, place + 1) from None

    def _error(self, problem: str, start: int, end: int) -> RoughSetsError:
        return RoughSetsError(f"{problem}\n  {self.text}\n  {' ' * start}{'^' * (end - start)}")

    def _error_at(self, node: ast.expr, problem: object) -> RoughSetsError:
        offsets = (node.col_offset, node.end_col_offset)  # in bytes
        start, end = (len(self.text.encode()[:each].decode()) for each in offsets)
        return self._error(str(problem), start, end)

    def _term(self, node: ast.expr, words: Vocabulary, *sorts: str) -> Term:
        """Read a term of one of these sorts, or else of any."""
        self._depth += 1
        self._terms_read += 1
        self._check_extent(node, self._terms_read, self._depth)
        term = self._any_term(node, words)
        self._check_extent(node, *term.extent)
        self._depth -= 1
        if sorts and term.sort not in sorts:
            raise self._error_at(node, f"This is {term.sort}, where {' or '.join(sorts)} belongs.")
        return term

    def _check_extent(self, node: ast.expr, size: int, depth: int) -> None:
        if size > _MOST_TERMS or depth > _DEEPEST:
            limits = f"at most {_MOST_TERMS:,} terms, nested at most {_DEEPEST} deep"
            raise self._error_at(node, f"Written out in full, a claim has {limits}.")

    def _any_term(self, node: ast.expr, words: Vocabulary) -> Term:
        match node:
            case ast.BoolOp(op, values):
                parts = (self._term(each, words, STATEMENT) for each in values)
                return statement("and" if isinstance(op, ast.And) else "or", *parts)
            case ast.UnaryOp(ast.Not(), operand):
                return statement("not", self._term(operand, words, STATEMENT))
            case ast.UnaryOp(ast.Invert(), operand):
                return Term("~", OBJECTS, (self._term(operand, words, OBJECTS),))
            case ast.UnaryOp(op, operand):
                number = self._term(operand, words, NUMBER)
                return number if isinstance(op, ast.UAdd) else _folded(constant(-1) * number)
            case ast.Compare(first, ops, others) if all(type(op) in self.operators for op in ops):
                signs = [self.operators[type(op)] for op in ops]
                allowed = min((sorts for _, sorts in signs), key=len)
                sides = pairwise(self._alike([first, *others], words, allowed))
                links = [statement(op, *pair) for (op, _), pair in zip(signs, sides, strict=True)]
                return links[0] if len(links) == 1 else statement("and", *links)
            case ast.BinOp(left, op, right) if type(op) in self.operators:
                sign, sorts = self.operators[type(op)]
                operands = self._alike([left, right], words, sorts)
                term = _folded(Term(sign, operands[0].sort, operands))
                if sign == "**" and _power(term) > _HIGHEST_POWER:
                    problem = f"An exponent, or a product of them, is at most {_HIGHEST_POWER}."
                    raise self._error_at(node, problem)
                return term
            case ast.BinOp(op=ast.BitXor()):
                raise self._error_at(node, "There is no ^. For a power write **.")
            case ast.Dict(keys=[]) | ast.Call(func=ast.Name("set"), args=[]):
                raise self._error_at(node, _NO_EMPTY_SET)
            case ast.Call(func=ast.Name("implies")):
                raise self._error_at(node, _NO_IMPLICATION)
            case ast.Call(func=ast.Name() as function):
                return self._call(node, function, words)
            case ast.Name(name):
                if isinstance(meaning := words.names.get(name), Term):
                    return meaning
                if name in (*words.names, *words.functions, *words.measures):
                    raise self._error_at(node, f"{name} needs its arguments, as in {name}(P).")
                raise self._error_at(node, unknown(f"name{words.where}", name, words.names))
            case ast.Constant(value) if type(value) in (int, float):
                written = ast.get_source_segment(self.text, node) or ""
                return constant(self._rational(node, value if isinstance(value, int) else written))
        raise self._error_at(node, "This is no part of the language of claims.")

    def _alike(
        self, nodes: list[ast.expr], words: Vocabulary, sorts: tuple[str, ...]
    ) -> tuple[Term, ...]:
        first = self._term(nodes[0], words, *sorts)
        return first, *(self._term(each, words, first.sort) for each in nodes[1:])

    def _rational(self, node: ast.expr, written: int | str) -> Fraction:
        try:
            number = Decimal(written)  # so that 0.1 is a tenth
            if abs(number.adjusted()) <= _MOST_DIGITS:
                return Fraction(number)
        except ArithmeticError:
            pass
        raise self._error_at(node, f"A number's exponent is at most {_MOST_DIGITS}.")

    def _call(self, node: ast.Call, function: ast.Name, words: Vocabulary) -> Term:
        name, arguments = function.id, list(node.args)
        if name not in words.functions and name not in words.measures:
            known = [*words.functions, *words.measures]
            raise self._error_at(function, unknown(f"function{words.where}", name, known))
        sort, wanted, has_kind = words.functions.get(name, (NUMBER, (ATTRIBUTES,), False))
        for keyword in node.keywords:
            if not (has_kind and keyword.arg == "kind"):
                raise self._error_at(keyword.value, f"{name} takes no such keyword.")
            arguments.append(keyword.value)
        kind = "positive" if has_kind else None
        if has_kind and len(arguments) == len(wanted) + 1:
            kind = self._kind(arguments.pop(), words)
        if name == "decision_entropy" and not arguments:
            return words.measure(name, words.names["P"])
        if name in ("min", "max") and len(arguments) > 2:
            wanted = (NUMBER,) * len(arguments)
        if len(arguments) != len(wanted):
            needs = " and ".join([*wanted, *(["perhaps a kind"] if has_kind else [])])
            raise self._error_at(node, f"{name} takes {needs}.")
        parts = []
        for argument, its_sort in zip(arguments, wanted, strict=True):
            if name in SUMS and its_sort == NUMBER:
                parts.append(self._summand(argument, words))
            else:
                parts.append(self._term(argument, words, *_SETS if name == "len" else [its_sort]))
        if name in words.measures:
            return words.measure(name, parts[0])
        if name == "ln":
            return (Term("log2", NUMBER, tuple(parts)) / LOG2_E).called(f"ln({parts[0]})")
        if name == "sqrt":
            root = Term("**", NUMBER, (parts[0], constant(Fraction(1, 2))))
            return root.called(f"sqrt({parts[0]})")
        return Term(name, sort, tuple(parts), kind)

    def _summand(self, node: ast.expr, words: Vocabulary) -> Term:
        names = {**words.summand_names, "x": SUMMANDS.names["x"]}
        return self._term(node, SUMMANDS.with_names(names), NUMBER)

    def _kind(self, node: ast.expr, words: Vocabulary) -> str:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            raise self._error_at(node, 'A kind of reduct is text in quotes, such as "positive".')
        if node.value.casefold() == "distribution":
            raise self._error_at(
                node, "The literature's distribution reduct is the kind 'entropy'."
            )
        if node.value not in words.kinds:
            raise self._error_at(node, unknown("kind of reduct", node.value, words.kinds))
        return words.kinds[node.value]


def _folded(term: Term) -> Term:
    """Work out arithmetic on two numbers, so that -1 and 1/2 are constants."""
    if term.op == "**" or any(part.op != "number" for part in term.parts):
        return term
    left, right = (part.value for part in term.parts)
    if term.op == "/" and not right:
        return term
    value = _FOLDS[term.op](left, right)
    return constant(value) if max(abs(value.numerator), value.denominator) < 1e200 else term


def _power(term: Term) -> Fraction:
    """Return the highest product of constant exponents that lie within one another."""
    inner = max(map(_power, term.parts), default=Fraction(1))
    if term.op == "**" and term.parts[1].op == "number":
        inner *= max(abs(term.parts[1].value), 1)
    return inner
