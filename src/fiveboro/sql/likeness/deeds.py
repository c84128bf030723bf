"""What a script does to the tables' columns, however its steps are arranged."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from sqlglot import exp

from fiveboro.sql.canonical.lineage import terms
from fiveboro.sql.canonical.spelling import Schema
from fiveboro.sql.likeness.tracing import Trace


class Deed(NamedTuple):
    """`part` is one of tables, columns, joins, filters and aggregates. With no subject, it is done to anything."""

    part: str
    verb: str
    subject: str = ""


_SUMMARIES: dict[type[exp.Expr], str] = {
    exp.Sum: "adds up",
    exp.Avg: "averages",
    exp.Min: "takes the first",
    exp.ArgMin: "takes the first",
    exp.Max: "takes the last",
    exp.ArgMax: "takes the last",
    exp.LogicalOr: "asks for any",
    exp.LogicalAnd: "asks for all",
    exp.Median: "takes a quantile",
    exp.PercentileCont: "takes a quantile",
    exp.PercentileDisc: "takes a quantile",
}
_ROUNDINGS = (exp.Ceil, exp.Floor, exp.Abs, exp.Greatest, exp.Least)


def deeds_of(statements: list[exp.Expr], schema: Schema) -> Counter[Deed]:
    """The statements are qualified and respelled."""
    trace = Trace(statements, schema)
    return Counter(deed for node in trace.live_nodes() for deed in set(_deeds(node, trace)))


def _deeds(node: exp.Expr, trace: Trace) -> Iterator[Deed]:
    if table := trace.table_of(node):
        yield Deed("tables", "reads", table)
    elif isinstance(node, exp.Column):
        yield from (Deed("columns", "reads", name) for name in trace.origins(node) if not trace.definitions(node))
    elif isinstance(node, exp.Literal):
        yield from _constant(node, trace)
    elif isinstance(node, exp.Join) and node.side:
        keys = (name for term in terms(node.args.get("on")) if _equates(term) for name in trace.origins(term))
        yield from (Deed("joins", "keeps rows with no match on", name) for name in ("", *keys))
    elif isinstance(node, _ROUNDINGS):
        yield Deed("columns", "applies", node.key)
    elif isinstance(node, exp.AtTimeZone) and "york" in str(node.args["zone"]).lower():
        yield from (Deed("columns", "changes the clock of", name) for name in trace.origins(node))
    elif isinstance(node, exp.Limit) and isinstance(node.parent, exp.Query):
        yield Deed("filters", "keeps the first rows")
    yield from _summary(node, trace)
    if _is_condition(node):
        part, verb = ("joins", "joins on") if _equates(node) else ("filters", "tests")
        yield from (Deed(part, verb, name) for name in ("", *trace.origins(node, steering=True)))


def _is_condition(node: exp.Expr) -> bool:
    """Whether rows or values are chosen by it. Of a compound condition, each term is one."""
    holder: exp.Expr | None = node.parent
    outermost = node
    while isinstance(holder, exp.And | exp.Or):
        outermost, holder = holder, holder.parent
    is_clause = isinstance(holder, exp.Where | exp.Having | exp.Qualify | exp.CountIf)
    is_held = is_clause or (type(holder), outermost.arg_key) in ((exp.Join, "on"), (exp.If, "this"))
    return is_held and not isinstance(node, exp.And | exp.Or | exp.Boolean)


def _equates(node: exp.Expr) -> bool:
    sides = (node.left, node.right) if isinstance(node, exp.EQ) else ()
    return bool(sides) and all(isinstance(side, exp.Column | exp.Coalesce) for side in sides)


def _summary(node: exp.Expr, trace: Trace) -> Iterator[Deed]:
    if verb := _SUMMARIES.get(type(node)):
        ordered_by = node.expression if isinstance(node, exp.ArgMin | exp.ArgMax) else node.this
        yield from (Deed("aggregates", verb, name) for name in trace.origins(ordered_by) or [""])
    elif isinstance(node, exp.Ordered) and _picks(node):
        verb = _SUMMARIES[exp.Max if node.args.get("desc") else exp.Min]
        yield from (Deed("aggregates", verb, name) for name in trace.origins(node))
    elif isinstance(node, exp.Distinct):
        yield from (Deed("aggregates", "counts different", name) for name in trace.origins(node))
    elif isinstance(node, exp.Group) and node.parent:
        items = node.expressions or [each for each in node.parent.expressions if not each.find(exp.AggFunc)]
        yield from (Deed("aggregates", "groups by", name) for item in items for name in trace.origins(item))
    if isinstance(node, exp.Distinct | exp.Group | exp.Qualify):
        yield Deed("aggregates", "merges rows")


def _picks(order: exp.Ordered) -> bool:
    """Whether the order chooses values or rows, and does not just arrange them."""
    select = order.parent_select
    return bool(order.find_ancestor(exp.Window, exp.AggFunc) or (select and select.args.get("limit")))


def _constant(node: exp.Literal, trace: Trace) -> Iterator[Deed]:
    side: exp.Expr = node
    while isinstance(side.parent, exp.Cast | exp.Interval | exp.Neg):
        side = side.parent
    text = "-" * isinstance(node.parent, exp.Neg) + node.name
    if isinstance(side.parent, exp.LT | exp.LTE):
        # `x <= 4` and `4 < x` cut just where `x < 5` does.
        is_past = isinstance(side.parent, exp.LTE) == (side.arg_key == "expression")
        yield Deed("filters", "cuts at", _cut(text, is_past))
    elif isinstance(side.parent, exp.Predicate):
        yield Deed("filters", "compares with", _cut(text, False))
    elif not isinstance(side.parent, exp.Round | exp.DataTypeParam | exp.Group | exp.Ordered | exp.AtTimeZone):
        yield Deed("columns", "uses", _cut(text, False))


def _cut(constant: str, is_past: bool) -> str:
    with suppress(ValueError, OverflowError):
        return str(date.fromisoformat(constant[:10]) + timedelta(is_past and len(constant) == 10))
    with suppress(ArithmeticError):
        number = Decimal(constant)
        if number.is_finite() and abs(number.adjusted()) < 20:
            return f"{(number + (is_past and number == int(number))).normalize():f}"
    return constant
