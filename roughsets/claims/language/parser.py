"""Reading definitions, generators and comprehensions. A definition is expanded where it is used."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from roughsets.claims.language.terms import (
    ATTRIBUTE,
    FAMILY,
    FUZZY,
    FUZZY_RELATION,
    IMAGE,
    MEMBER,
    OBJECT,
    RELATION,
    U,
    at,
    every,
    inhabited,
    negation,
    pointwise,
    size,
    variable,
    where,
)
from roughsets.errors import RoughSetsError, counted, unknown
from roughsets.measures import (
    ATTRIBUTES,
    NUMBER,
    OBJECTS,
    STATEMENT,
    Parser,
    Term,
    Vocabulary,
)

#: The head of a definition: its name, and perhaps its parameters.
_HEAD = re.compile(r"\s*([^\W\d]\w*)\s*(?:\(([^()]*)\))?\s*=(?![=>])\s*")

_SET_OF = {member: sort for sort, member in MEMBER.items()}
_MAPPING_TO = {image: sort for sort, image in IMAGE.items()}
_GATHERING = ("all", "any", "sum", "min", "max", "union", "intersection")
IN_A_SUMMAND = {"number", "x", "n", "f", "log2(e)", *"+-*/", "**", "log2", "abs", "min", "max"}
_MOST_VARIABLES = 8


class Definition(NamedTuple):
    """A `body` that is read anew at each use, in the `words` that were known where it stands."""

    name: str
    parameters: tuple[str, ...]
    text: str
    body: ast.expr
    words: Vocabulary


class Overloads(dict[str, Definition]):
    """One of the language's own functions, with its definition for each sort of last argument."""


def defined(words: Vocabulary, texts: Iterable[str]) -> Vocabulary:
    """Return the vocabulary with these definitions, each of which may use those before it."""
    for text in texts:
        definition = ClaimParser(text).definition(words)
        words = binding(words, {definition.name: definition})
    return words


def binding(words: Vocabulary, names: Mapping[str, Any]) -> Vocabulary:
    """Return the vocabulary in which these names hide any others, within sums too."""
    return replace(words.with_names(names), summand_names={**words.summand_names, **names})


def _more_sorts(sign: str) -> tuple[str, ...]:
    if sign == "-":
        return FAMILY, RELATION
    if sign in ("==", "!="):
        return FAMILY, *IMAGE, OBJECT, ATTRIBUTE
    return () if sign in ("+", "*", "/", "**") else (FAMILY, *IMAGE)


class ClaimParser(Parser):
    """A name stands for a `Term`, a `Definition`, `Overloads`, or the node that was passed for it.

    That last is for arguments that are no terms: a function of the language, or a kind in quotes.
    """

    operators = {  # noqa: RUF012
        op: (sign, sorts + _more_sorts(sign)) for op, (sign, sorts) in Parser.operators.items()
    }
    _is_expanding = False

    def definition(self, words: Vocabulary) -> Definition:
        """Read the text as a definition. Its sorts are checked where it is used."""
        if not (head := _HEAD.match(self.text)):
            raise self._error("A definition is NAME = ..., or NAME(a, b) = ....", 0, len(self.text))
        name = head[1]
        parameters = tuple(each.strip() for each in head[2].split(",")) if head[2] else ()
        if len({each for each in parameters if each.isidentifier()}) < len(parameters):
            raise self._error("Parameters are names that differ.", *head.span(2))
        self.text = self.text[head.end() :]
        definition = self.as_definition(name, parameters, words)
        nodes = [node for node in ast.walk(definition.body) if isinstance(node, ast.Name)]
        own = {"x", *parameters, *(node.id for node in nodes if isinstance(node.ctx, ast.Store))}
        known = [*words.names, *words.functions, *words.measures, *_GATHERING]
        for node in nodes:
            if node.id == name and name not in own:
                raise self._error_at(node, f"The definition of {name} cannot use itself.")
            if node.id not in own and node.id not in known:
                raise self._error_at(node, unknown("name", node.id, known))
        return definition

    def as_definition(
        self, name: str, parameters: tuple[str, ...], words: Vocabulary
    ) -> Definition:
        """Return the definition that has the text as its body."""
        return Definition(name, parameters, self.text, self._tree(STATEMENT), words)

    def expanded(self, definition: Definition, arguments: Sequence[Any]) -> Term:
        """Return a definition's body with these arguments put in."""
        words = binding(definition.words, dict(zip(definition.parameters, arguments, strict=True)))
        outside = self.text, self._is_expanding
        self.text, self._is_expanding = definition.text, True
        try:
            term = self._term(definition.body, words)
        finally:
            self.text, self._is_expanding = outside
        shown = ", ".join(map(_shown, arguments))
        return term.called(f"{definition.name}({shown})" if arguments else definition.name)

    def _any_term(self, node: ast.expr, words: Vocabulary) -> Term:
        match node:
            case ast.Name(name) if isinstance(meaning := words.names.get(name), Definition):
                return self._use(node, meaning, [])
            case ast.UnaryOp(ast.Invert(), operand):
                inner = self._term(operand, words, OBJECTS, *IMAGE)
                return pointwise(Term("~", inner.sort, (inner,)))
            case ast.BinOp(ast.Name(name), ast.Div(), right) if words.names.get(name) == U:
                by = self._term(right, words, ATTRIBUTES, RELATION)
                return Term("quotient", FAMILY, (by,), written=f"U / {by.operand}")
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                term = self._membership(node, left, self._term(right, words), words)
                return term if isinstance(op, ast.In) else negation(term)
            case ast.IfExp(test, body, orelse):
                condition = self._term(test, words, STATEMENT)
                one, other = self._alike([body, orelse], words, ())
                written = f"{one.operand} if {condition} else {other}"
                return Term("if", one.sort, (condition, one, other), written=written)
            case ast.Subscript(value, index):
                places = index.elts if isinstance(index, ast.Tuple) else [index]
                fuzzy = self._term(value, words, FUZZY_RELATION if places[1:] else FUZZY)
                if len(places) in (1, 2):
                    objects = self._alike(places, words, (OBJECT,))
                    written = f"{fuzzy.operand}[{', '.join(map(str, objects))}]"
                    return reduce(at, objects, fuzzy).called(written)
            case ast.Set(items):
                members = self._alike(items, words, tuple(_SET_OF))
                written = f"{{{', '.join(map(str, members))}}}"
                return reduce(or_, map(_singleton, members)).called(written)
            case ast.Call(ast.Name("set" | "implies" as name)) if name not in words.names:
                pass  # these two get advice
            case ast.Call():
                return self._any_call(node, words)
            case ast.SetComp():
                return self._gathered("set", node, words)
            case ast.DictComp():
                return self._mapping(node, words)
        return pointwise(super()._any_term(node, words))

    def _membership(self, node: ast.expr, left: ast.expr, right: Term, words: Vocabulary) -> Term:
        if right.sort == RELATION and isinstance(left, ast.Tuple) and len(left.elts) == 2:
            right, left = at(right, self._term(left.elts[0], words, OBJECT)), left.elts[1]
        if right.sort not in MEMBER:
            raise self._error_at(node, f"After 'in' comes a set, and not {right.sort}.")
        member = self._term(left, words, MEMBER[right.sort])
        written = f"{member.operand} in {right.operand}"
        return Term("in", STATEMENT, (member, right), written=written)

    def _any_call(self, node: ast.Call, words: Vocabulary) -> Term:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        meaning = words.names.get(name)
        if isinstance(meaning, ast.Name):
            name, meaning = meaning.id, None
        if meaning is not None and node.keywords:
            raise self._error_at(node.keywords[0].value, f"{name} takes no such keyword.")
        if isinstance(meaning, Definition) and (meaning.parameters or not node.args):
            return self._use(node, meaning, [self._argument(each, words) for each in node.args])
        if isinstance(meaning, Overloads):
            sort = self._term(node.args[-1], words).sort if node.args else ""
            if sort in meaning:
                return self._use(node, meaning[sort], self._terms(node.args, words))
            if name not in words.functions:
                raise self._error_at(node, f"{name} takes {' or '.join(meaning)}.")
        elif meaning is not None or isinstance(node.func, ast.Call | ast.BinOp | ast.UnaryOp):
            granules = self._term(node.func, words, RELATION, ATTRIBUTES)
            if len(node.args) != 1:
                raise self._error_at(node, f"{granules.operand} takes {OBJECT}.")
            return at(granules, self._term(node.args[0], words, OBJECT))
        elif name in _GATHERING and len(node.args) == 1:
            return self._gathering(name, node, words)
        elif name in _GATHERING and name not in words.functions:
            raise self._error_at(node, f"{name} takes a generator, as in {name}(... for x in U).")
        elif name == "len" and len(node.args) == 1 and not node.keywords:
            return size(self._term(node.args[0], words, *MEMBER))
        if not name:
            raise self._error_at(node, "This is no part of the language of claims.")
        return self._call(node, ast.copy_location(ast.Name(name), node.func), words)

    def _terms(self, nodes: Iterable[ast.expr], words: Vocabulary) -> list[Term]:
        return [self._term(each, words) for each in nodes]

    def _argument(self, node: ast.expr, words: Vocabulary) -> Any:
        match node:
            case ast.Constant(str()):
                return node
            case ast.Name(name) if name not in words.names:
                if name in (*words.functions, *words.measures, *_GATHERING):
                    return node
            case ast.Name(name):
                meaning = words.names[name]
                if not isinstance(meaning, Definition) or meaning.parameters:
                    return meaning
        return self._term(node, words)

    def _use(self, node: ast.expr, definition: Definition, arguments: Sequence[Any]) -> Term:
        name, parameters = definition[:2]
        if len(arguments) != len(parameters):
            wanted = counted(len(parameters), "argument")
            raise self._error_at(node, f"{name} takes {wanted}: {name}({', '.join(parameters)}).")
        try:
            return self.expanded(definition, arguments)
        except RoughSetsError as error:
            if self._is_expanding:
                raise
            raise self._error_at(node, f"{error}\nThat comes of using {name} here:") from None

    def _kind(self, node: ast.expr, words: Vocabulary) -> str:
        passed = words.names.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(passed, ast.Constant):
            node = ast.copy_location(ast.Constant(passed.value), node)
        return super()._kind(node, words)

    def _summand(self, node: ast.expr, words: Vocabulary) -> Term:
        term = super()._summand(node, words)
        if not term.ops <= IN_A_SUMMAND:
            advice = "For anything else, write sum(... for k in U / P)."
            raise self._error_at(node, f"This formula is arithmetic in x and n alone. {advice}")
        return term

    def _gathering(self, name: str, node: ast.Call, words: Vocabulary) -> Term:
        """Read all, sum, min or the like of one argument."""
        (argument,) = node.args
        if not isinstance(argument, ast.GeneratorExp | ast.ListComp):
            raise self._error_at(node, f"{name} takes a generator, as in {name}(... for x in U).")
        term = self._gathered(name, argument, words)
        for keyword in node.keywords:
            if keyword.arg != "default" or name not in ("min", "max"):
                raise self._error_at(keyword.value, f"{name} takes no such keyword.")
            default = self._term(keyword.value, words, NUMBER)
            written = f"{str(term)[:-1]}, default={default})"
            term = Term("if", NUMBER, (inhabited(term.parts[1]), term, default), written=written)
        return term

    def _loops(
        self, clauses: list[ast.comprehension], words: Vocabulary
    ) -> tuple[list[tuple[Term, Term]], Vocabulary, str]:
        """Return each variable with its set, the words within the loops, and their text."""
        loops, written = [], ""
        for clause in clauses:
            if not isinstance(clause.target, ast.Name) or clause.is_async:
                raise self._error_at(clause.target, "Each 'for' binds one name.")
            domain = self._term(clause.iter, words, *MEMBER)
            in_scope = [each for each in words.names.values() if isinstance(each, Term)]
            member = variable(clause.target.id, MEMBER[domain.sort], in_scope)
            words = binding(words, {clause.target.id: member})
            written += f" for {member} in {domain}"
            for test in clause.ifs:
                domain = where(member, domain, self._term(test, words, STATEMENT))
                written += f" if {domain.parts[2]}"
            loops.append((member, domain))
        return loops, words, written

    def _gathered(
        self, name: str, node: ast.GeneratorExp | ast.ListComp | ast.SetComp, words: Vocabulary
    ) -> Term:
        loops, within, written = self._loops(node.generators, words)
        sorts = {
            "all": [STATEMENT],
            "any": [STATEMENT],
            "set": list(_SET_OF),
            "union": list(MEMBER),
            "intersection": [OBJECTS, ATTRIBUTES],
        }
        term = item = self._term(node.elt, within, *sorts.get(name, [NUMBER]))
        if len(item.free.union(*(domain.free for _, domain in loops))) > _MOST_VARIABLES:
            raise self._error_at(node, f"At most {_MOST_VARIABLES} variables run at once.")
        if name == "set" and [item] == [member for member, _ in loops]:
            return loops[0][1].called(f"{{{item}{written}}}")
        if name == "set":
            term = _singleton(item)
        for place, (member, domain) in enumerate(reversed(loops)):
            if name in ("min", "max") and place:  # an inner loop may be empty, if not all are
                domain = where(member, domain, inhabited(term.parts[1]))
            term = _bound(name, member, domain, term)
        return term.called(f"{{{item}{written}}}" if name == "set" else f"{name}({item}{written})")

    def _mapping(self, node: ast.DictComp, words: Vocabulary) -> Term:
        loops, within, written = self._loops(node.generators, words)
        keys = self._terms(node.key.elts if isinstance(node.key, ast.Tuple) else [node.key], within)
        if len(keys) > 2 or loops != [(key, U) for key in keys]:
            forms = "{x: ... for x in U}, or {(x, y): ... for x in U for y in U}"
            raise self._error_at(node, f"A fuzzy set or relation is written {forms}.")
        term = image = self._term(node.value, within, *[NUMBER] if keys[1:] else _MAPPING_TO)
        for key in reversed(keys):
            term = Term("mapping", _MAPPING_TO[term.sort], (key, U, term))
        return term.called(f"{{{ast.unparse(node.key)}: {image}{written}}}")


def _singleton(member: Term) -> Term:
    return Term("singleton", _SET_OF[member.sort], (member,))


def _bound(name: str, member: Term, domain: Term, term: Term) -> Term:
    """Return one loop of a generator. `any` and `intersection` are the duals of two others."""
    if name == "any":
        return negation(every(member, domain, negation(term)))
    if name == "intersection":
        whole = U if term.sort == OBJECTS else Term("C", ATTRIBUTES)
        return whole - _bound("union", member, domain, whole - term)
    op = {"set": "union", "min": "least", "max": "greatest"}.get(name, name)
    return Term(op, term.sort, (member, domain, term))


def _shown(argument: Any) -> str:
    if isinstance(argument, Overloads):
        argument = next(iter(argument.values()))
    if isinstance(argument, Definition):
        return argument.name
    return str(argument) if isinstance(argument, Term) else ast.unparse(argument)
