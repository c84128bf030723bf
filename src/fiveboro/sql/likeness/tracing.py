"""Follows a qualified script's columns back to the tables, and finds the parts of it that bear on its result."""

from collections.abc import Iterator

from sqlglot import exp

from fiveboro.sql.canonical.lineage import source_node, sources_of
from fiveboro.sql.canonical.spelling import Schema

_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge)
# What chooses among values or rows, and is no part of the value.
_STEERING = {(exp.If, "this"), (exp.Case, "this"), (exp.Filter, "expression"), (exp.Window, "partition_by")}


class Trace:
    def __init__(self, statements: list[exp.Expr], schema: Schema) -> None:
        self._statements, self._schema = statements, schema
        creations = (each for each in statements if isinstance(each, exp.Create) and each.expression)
        self._made = {each.this.name.lower(): each.expression for each in creations}
        self._origins: dict[tuple[int, bool], frozenset[str]] = {}

    def live_nodes(self) -> list[exp.Expr]:
        """A step that nothing reads is left out, and so is a column of a step that nothing reads."""
        last = self._statements[-1:]
        roots = [each for each in self._statements if isinstance(each, _WRITES) or not self._is_table(each)]
        pending, found = [(each, True) for each in (*roots, *last)], dict[int, exp.Expr]()
        seen = set[tuple[int, bool]]()
        while pending:
            node, is_whole = pending.pop()
            if (id(node), is_whole) not in seen:
                seen.add((id(node), is_whole))
                found[id(node)] = node
                pending += self._read_by(node, is_whole)
        return list(found.values())

    def origins(self, node: exp.Expr, steering: bool = False) -> frozenset[str]:
        """The tables' columns that a value is made of. A key goes by its name alone, as joins make its copies equal."""
        if (place := (id(node), steering)) not in self._origins:
            self._origins[place] = frozenset()
            if isinstance(node, exp.Column) and (table := self.table_of(source_node(node))):
                name = node.name.lower()
                self._origins[place] = frozenset([name if name.endswith("_id") else f"{table}.{name}"])
            else:
                self._origins[place] = frozenset().union(
                    *(self.origins(part, steering) for part in self._parts(node, steering))
                )
        return self._origins[place]

    def table_of(self, source: exp.Expr | None) -> str | None:
        is_table = isinstance(source, exp.Table) and source.name.lower() in self._schema and not self._step(source)
        return source.name.lower() if source and is_table else None

    def definitions(self, column: exp.Column) -> list[exp.Expr]:
        """What a step or an alias makes the column of."""
        name, source = column.name.lower(), source_node(column)
        if source is None:
            select = column.find_ancestor(exp.Select)
            return [item for item in (select.selects if select else ()) if item.alias.lower() == name]
        if self.table_of(source):
            return []
        step = self._step(source) if isinstance(source, exp.Table) else source.this
        sides = _selects(step)
        if not sides:
            return [step or source]
        holder = step.parent if step and isinstance(step.parent, exp.CTE) else source
        names = [
            each.lower() for each in source.alias_column_names or holder.alias_column_names or sides[0].named_selects
        ]
        return [item for side in sides for item in side.selects[names.index(name) :][:1]] if name in names else [*sides]

    def _parts(self, node: exp.Expr, steering: bool) -> list[exp.Expr]:
        if isinstance(node, exp.Column):
            return self.definitions(node)
        if isinstance(node, exp.Query):
            return [item for side in _selects(node) for item in side.selects]
        return [part for part in node.iter_expressions() if steering or (type(node), part.arg_key) not in _STEERING]

    def _read_by(self, node: exp.Expr, is_whole: bool) -> Iterator[tuple[exp.Expr, bool]]:
        """A source is read for its rows. Only a query that `is_whole` is read for all its columns too."""
        if isinstance(node, exp.Column):
            yield from ((each, True) for each in self.definitions(node))
            return
        if isinstance(node, exp.Table) and (step := self._step(node)):
            yield step, False
        is_whole |= bool(node.args.get("distinct"))
        is_grouped = bool((group := node.args.get("group")) and (group.args.get("all") or group.find(exp.Literal)))
        sources = [id(each) for each in sources_of(node)]
        for part in node.iter_expressions():
            is_output = isinstance(node, exp.Select) and part.arg_key == "expressions"
            if part.arg_key == "with_" or (is_output and not (is_whole or (is_grouped and not part.find(exp.AggFunc)))):
                continue
            passes_on = isinstance(node, exp.Subquery | exp.SetOperation)
            is_source = isinstance(node, exp.From | exp.Join) and part.arg_key == "this"
            yield part, is_whole if passes_on else not (is_source or id(part) in sources)

    def _step(self, table: exp.Table) -> exp.Expr | None:
        name, node = table.name.lower(), table.parent
        while node and table.db.lower() != "desk":
            for step in clause.expressions if (clause := node.args.get("with_")) else ():
                if step.alias.lower() == name:
                    return step.this  # type: ignore[no-any-return]
            node = node.parent
        return self._made.get(name)

    def _is_table(self, statement: exp.Expr) -> bool:
        """Or a query before the last, whose result is thrown away."""
        return isinstance(statement, exp.Query) or (
            isinstance(statement, exp.Create) and statement.kind in ("TABLE", "VIEW")
        )


def _selects(query: exp.Expr | None) -> list[exp.Select]:
    if isinstance(query, exp.Subquery):
        return _selects(query.this)
    if isinstance(query, exp.SetOperation):
        return [*_selects(query.this), *_selects(query.expression)]
    return [query] if isinstance(query, exp.Select) else []
