"""What can be told of a query's sources and joins without regard to their aliases."""

from collections.abc import Iterator

from sqlglot import exp

from fiveboro.sql.canonical.lineage import source_node
from fiveboro.sql.likeness.scopes import Form, Rows, Scope


def kind_of(join: exp.Join | None) -> str:
    """Empty for an inner or a cross join."""
    words = (join.method, join.side, join.kind) if join else ()
    return " ".join(word for word in words if word not in ("", "INNER", "CROSS", "OUTER"))


def key_in(node: exp.Expr, scope: Scope) -> tuple[str, Form] | None:
    """The alias and the column that an expression is, seeing through the coalesce that USING stands for."""
    if isinstance(node, exp.Column):
        form = scope.column(node.table.lower(), node.name.lower()) if node.table else None
        return (node.table.lower(), form) if form else None
    if isinstance(node, exp.Coalesce):
        first, *later = (key_in(part, scope) for part in (node.this, *node.expressions))
        if first and all(key and scope.adds_nothing(first[1], key[1]) for key in later):
            return first
    return None


def looks_sideways(source: exp.Expr, siblings: list[exp.Expr]) -> bool:
    parts = (part for part in source.iter_expressions() if not isinstance(part, exp.Join))
    holders = (source_node(column) for part in parts for column in part.find_all(exp.Column))
    return any(holder is sibling for holder in holders for sibling in siblings)


def names_of(source: exp.Expr) -> list[str]:
    query = source.find(exp.Select) if isinstance(source, exp.Lateral | exp.Subquery) else None
    inner = query.named_selects if query else []
    return [*source.alias_column_names, *inner[len(source.alias_column_names) :]]


def renamed(rows: Rows, node: exp.Expr) -> Rows:
    """With the column names that an alias gives."""
    if not (given := [name.lower() for name in node.alias_column_names]):
        return rows
    return Rows(rows.identity, [*given, *rows.names[len(given) :]])


def uses_of(query: exp.Expr, source: exp.Expr, rows: Rows) -> Iterator[str]:
    """Each column that is read from a source, with the output that it is in or the constant that it is set beside."""
    for clause in query.iter_expressions():
        place = clause.index if clause.arg_key == "expressions" else None
        for column in clause.find_all(exp.Column) if clause.arg_key != "with_" else ():
            if source_node(column) is source and not isinstance(column.parent, exp.Coalesce):
                name = column.name.lower()
                beside = column.parent.find(exp.Literal) if column.parent else None
                yield f"{rows.names.index(name) if name in rows.names else name} {place} {beside and beside.name}"
