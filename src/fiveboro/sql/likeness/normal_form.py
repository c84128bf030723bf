"""A script's meaning with its spelling taken away, as far as that can be done safely with no data.

Two scripts with one normal form give the same answer. Two with different forms may give the same answer too.
"""

from collections.abc import Sequence

from sqlglot import exp

from fiveboro.sql.canonical.spelling import Schema, qualified
from fiveboro.sql.likeness.form_reader import FormReader, Steps
from fiveboro.sql.likeness.respelling import respelled
from fiveboro.sql.likeness.scopes import Form

# With these, the names and the order of a step's columns are part of its meaning.
_BY_NAME = (exp.Star, exp.Columns, exp.Pivot, exp.Merge, exp.TableColumn, exp.PositionalColumn)


def read(sql: str, schema: Schema) -> list[exp.Expr]:
    return [respelled(statement) for statement in qualified(sql, schema)]


def normal_form(statements: list[exp.Expr], schema: Schema, columns: Sequence[str], ordered: bool) -> str:
    """A digest. Like grading, it pairs the answer's `columns` with the key's by name and then by position.

    It changes the statements, which are as `read` gives them.
    """
    reader, steps = FormReader(schema, any(map(_depends_on_names, statements))), Steps()
    forms = [reader.statement(statement, steps) for statement in statements[:-1]]
    for last in statements[-1:]:
        if isinstance(last, exp.Query) and columns:
            forms.append(reader.answer(last, steps, list(columns), ordered))
        else:
            forms.append(reader.statement(last, steps))
    return Form.of("script", forms).exact


def _depends_on_names(statement: exp.Expr) -> bool:
    return any(
        isinstance(node, _BY_NAME)
        or node.args.get("by_name")
        or (isinstance(node, exp.Join) and (node.args.get("using") or node.method == "NATURAL"))
        for node in statement.walk()
    )
