"""Walks a qualified script, and gives each query and expression its form."""

from collections import Counter

from sqlglot import exp

from fiveboro.sql.canonical.lineage import sources_of, terms
from fiveboro.sql.canonical.spelling import Schema
from fiveboro.sql.columns import pair_columns
from fiveboro.sql.likeness.from_clause import key_in, kind_of, looks_sideways, names_of, renamed, uses_of
from fiveboro.sql.likeness.scopes import Form, Rows, Scope

Steps = dict[str, Rows]

_COMMUTING = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Add, exp.Mul)
_CASELESS = (exp.Identifier, exp.Var, exp.Anonymous, exp.Window, exp.WindowSpec, exp.Join)
_UNORDERED_LISTS = {(exp.In, "expressions"), (exp.Group, "expressions"), (exp.Window, "partition_by")}
_OWN_SCHEMAS = ("", "main", "temp", "warehouse")


class FormReader:
    def __init__(self, schema: Schema, names_matter: bool) -> None:
        self._schema, self._names_matter = schema, names_matter

    def statement(self, node: exp.Expr, steps: Steps) -> Form:
        if not (isinstance(node, exp.Create) and isinstance(node.expression, exp.Query)):
            return self._form(node, None, steps)
        rows = self._query(node.expression, None, steps)
        if not isinstance(node.this, exp.Table) or node.this.db.lower() not in _OWN_SCHEMAS:
            return Form.of("create", [Form.word(rows.names), self._form(node, None, steps)])
        steps[node.this.name.lower()] = Rows(f"made {len(steps)} {rows.identity}", rows.names)
        return Form.of("step", [Form.word(node.kind), Form.word(rows.identity)])

    def answer(self, node: exp.Query, steps: Steps, columns: list[str], ordered: bool) -> Form:
        picks_rows = node.args.get("limit") or node.args.get("offset") or node.args.get("distinct")
        if not (ordered or picks_rows):
            node.set("order", None)
        names = node.named_selects
        places = pair_columns(columns, names) if len(names) == len(columns) else list(range(len(names)))
        by_place = (key.this for key in node.find_all(exp.Ordered) if not key.find(exp.Column))
        if isinstance(node, exp.Select) and not any(by_place) and not self._names_matter:
            for key in node.args["group"].expressions if node.args.get("group") else ():
                if key.is_int and 0 < key.to_py() <= len(names):
                    key.replace(node.selects[key.to_py() - 1].unalias().copy())
            node.set("expressions", [node.selects[place] for place in places] or node.selects)
            places = sorted(places)
        return Form.word((self._query(node, None, steps).identity, places))

    def _query(self, node: exp.Expr, outer: Scope | None, steps: Steps) -> Rows:
        steps = self._with_steps(node, outer, steps)
        if isinstance(node, exp.Subquery) and not any(node.args.get(name) for name in ("order", "limit", "pivots")):
            return self._query(node.this, outer, steps)
        if isinstance(node, exp.Select | exp.Update | exp.Delete):
            return self._select(node, outer, steps)
        scope, inner = Scope(outer), [part for part in (node.this, node.args.get("expression")) if part]
        if not isinstance(node, exp.SetOperation | exp.Subquery):
            return Rows(self._generic(node, outer, steps, "with_", "alias").exact, [])
        sides = [self._query(side, outer, steps) for side in inner]
        scope.outputs = {name: Form.word(place) for place, name in enumerate(sides[0].names)}
        rest = self._generic(node, scope, steps, "with_", "alias", "this", "expression")
        return Rows(Form.of(rest.exact, (Form.word(side.identity) for side in sides)).exact, sides[0].names)

    def _with_steps(self, node: exp.Expr, outer: Scope | None, steps: Steps) -> Steps:
        if not (clause := node.args.get("with_")):
            return steps
        steps = dict(steps)
        for step in clause.expressions:
            if clause.args.get("recursive"):
                names = [name.lower() for name in step.alias_column_names or step.named_selects]
                steps[step.alias.lower()] = Rows("itself", names)
            rows = renamed(self._query(step.this, outer, steps), step)
            keys = [Form.word(rows.names.index(key.name.lower())) for key in step.args.get("key_expressions") or ()]
            steps[step.alias.lower()] = Rows(Form.of(rows.identity, keys).exact if keys else rows.identity, rows.names)
        return steps

    def _select(self, node: exp.Select | exp.Update | exp.Delete, outer: Scope | None, steps: Steps) -> Rows:
        scope, sources = Scope(outer), sources_of(node)
        joins = {id(join.this): join for holder in (node, *sources) for join in holder.args.get("joins") or ()}
        commutes = not self._names_matter and all(
            join.side in ("", "LEFT") and join.method in ("", "ASOF") for join in joins.values()
        )
        kinds = [kind_of(joins.get(id(source))) for source in sources]
        if not isinstance(node, exp.Select):
            kinds[0] = "target"
        listed = self._label(node, sources, kinds, commutes, scope, steps)
        items = node.selects if isinstance(node, exp.Select) else []
        scope.outputs = {item.alias.lower(): item.unalias() for item in items if item.alias}

        inner = {source.alias_or_name.lower() for source, kind in zip(sources, kinds, strict=True) if not kind}
        conditions: list[tuple[str, exp.Expr]] = []
        for source, kind in zip(sources, kinds, strict=True):
            join, label = joins.get(id(source)), scope.sources[source.alias_or_name.lower()][0]
            for term in terms(join.args.get("on") if join else None):
                if not (commutes and self._is_absorbed(term, kind, source, inner, scope)):
                    conditions.append((label if kind or not commutes else "", term))
        for term in terms(node.args["where"].this if node.args.get("where") else None):
            if not (commutes and self._is_absorbed(term, "", None, inner, scope)):
                conditions.append(("", term))
        groups = {id(group): Form.of("equal", group, in_order=False) for group in scope.equals.values()}
        rules = [Form.of(label, [self._form(term, scope, steps)]) for label, term in conditions if term != exp.true()]

        if isinstance(node, exp.Select):
            outputs = [self._output(item, scope, steps) for item in items]
        else:
            outputs = [
                Form.of("set", (self._form(side, scope, steps) for side in pair.iter_expressions()))
                for pair in node.expressions
            ]
        names = [item.alias_or_name.lower() for item in items]
        whole = [
            Form.of("sources", listed, in_order=not commutes),
            Form.of("rules", [*groups.values(), *rules], in_order=False),
            Form.of("outputs", outputs, in_order=bool(items)),
            Form.word(names if self._names_matter else ()),
            self._generic(node, scope, steps, "with_", "this", "from_", "using", "joins", "where", "expressions"),
        ]
        return Rows(Form.of("select", whole).exact, names)

    def _label(
        self, node: exp.Expr, sources: list[exp.Expr], kinds: list[str], commutes: bool, scope: Scope, steps: Steps
    ) -> list[Form]:
        """A source is labelled by what it is. Twins are told apart by how they are used, and failing that by order."""
        is_lateral = [len(sources) > 1 and looks_sideways(source, sources) for source in sources]
        found = [
            Rows("lateral", [name.lower() for name in names_of(source)])
            if lateral
            else self._source(source, scope.outer, steps)
            for source, lateral in zip(sources, is_lateral, strict=True)
        ]
        identities = [f"{kind} {rows.identity}" for kind, rows in zip(kinds, found, strict=True)]
        twins, labels = Counter(identities), {}
        uses = [
            sorted(uses_of(node, source, rows)) if commutes and twins[identity] > 1 else []
            for source, rows, identity in zip(sources, found, identities, strict=True)
        ]
        for place in sorted(range(len(sources)), key=uses.__getitem__):
            twins[identities[place]] -= 1
            labels[place] = f"{identities[place]} {twins[identities[place]]}"
            scope.sources[sources[place].alias_or_name.lower()] = labels[place], found[place]
        return [
            Form.word((labels[place], is_lateral[place] and self._source(source, scope, steps).identity))
            for place, source in enumerate(sources)
        ]

    def _source(self, node: exp.Expr, outer: Scope | None, steps: Steps) -> Rows:
        if isinstance(node, exp.Lateral) and isinstance(node.this, exp.Subquery):
            return renamed(self._query(node.this, outer, steps), node)
        if isinstance(node, exp.Subquery):
            return renamed(self._query(node, outer, steps), node)
        if not (isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier)):
            return renamed(Rows(self._generic(node, outer, steps, "alias", "joins").exact, []), node)
        rows = self._table(node, steps)
        if any(value for name, value in node.args.items() if name not in ("this", "db", "catalog", "alias", "joins")):
            extras = self._generic(node, outer, steps, "this", "db", "catalog", "alias", "joins").exact
            rows = Rows(f"{rows.identity} {extras}", rows.names, rows.is_table)
        return renamed(rows, node)

    def _table(self, node: exp.Table, steps: Steps) -> Rows:
        name, schema = node.name.lower(), node.db.lower()
        if name in steps and schema in ("", "temp"):
            return steps[name]
        names = list(self._schema.get(name, ()))
        place = name if schema in _OWN_SCHEMAS else f"{schema}.{name}"
        return Rows(repr(place), names, is_table=True)

    def _is_absorbed(self, term: exp.Expr, kind: str, joined: exp.Expr | None, inner: set[str], scope: Scope) -> bool:
        """Notes an equality of two columns. If both are of inner sources, the scope now holds all that it says."""
        sides = [key_in(side, scope) for side in (term.left, term.right)] if isinstance(term, exp.EQ) else [None]
        if not all(sides):
            return False
        (left_alias, left), (right_alias, right) = filter(None, sides)
        if not kind and {left_alias, right_alias} <= inner and left != right:
            scope.equate(left, right)
            return True
        if joined and left_alias != right_alias:
            own = joined.alias_or_name.lower()
            scope.partners |= {
                a.exact: b for alias, a, b in ((left_alias, left, right), (right_alias, right, left)) if alias == own
            }
        return False

    def _output(self, item: exp.Expr, scope: Scope, steps: Steps) -> Form:
        name = item.alias.lower()
        if scope.outputs.get(name) is item.unalias():
            del scope.outputs[name]
            form = scope.outputs[name] = self._form(item.unalias(), scope, steps)
            return form
        return self._form(item.unalias(), scope, steps)

    def _form(self, node: exp.Expr, scope: Scope | None, steps: Steps) -> Form:
        match node:
            case exp.Select() | exp.SetOperation() | exp.Subquery() | exp.Update() | exp.Delete():
                return Form(self._query(node, scope, steps).identity)
            case exp.Column() if isinstance(node.this, exp.Identifier):
                return self._column(node, scope, steps)
            case exp.Table() if isinstance(node.this, exp.Identifier):
                return Form.word((self._source(node, scope, steps).identity, self._names_matter and node.alias.lower()))
            case exp.Coalesce() if scope and (key := key_in(node, scope)):
                return scope.settled(key[1])
            case exp.And() | exp.Or():
                return Form.of(node.key, (self._form(term, scope, steps) for term in node.flatten()), in_order=False)
            case exp.Binary() if isinstance(node, _COMMUTING) and not isinstance(
                node.parent, exp.OnConflict | exp.Update
            ):
                return Form.of(node.key, (self._form(side, scope, steps) for side in (node.left, node.right)), False)
        return self._generic(node, scope, self._with_steps(node, scope, steps), "with_")

    def _generic(self, node: exp.Expr, scope: Scope | None, steps: Steps, *skipped: str) -> Form:
        parts = []
        for name, value in sorted(node.args.items()):
            if name not in (*skipped, "quoted") and value is not None and value is not False and value != []:
                forms = (
                    self._form(each, scope, steps)
                    if isinstance(each, exp.Expr)
                    else Form.word(each.lower() if isinstance(each, str) and isinstance(node, _CASELESS) else each)
                    for each in (value if isinstance(value, list) else [value])
                )
                parts.append(Form.of(name, forms, in_order=(type(node), name) not in _UNORDERED_LISTS))
        return Form.of(node.key, parts)

    def _column(self, node: exp.Column, scope: Scope | None, steps: Steps) -> Form:
        alias, name, depth = node.table.lower(), node.name.lower(), 0
        while scope:
            if not alias and (output := scope.outputs.pop(name, None)):
                form = scope.outputs[name] = output if isinstance(output, Form) else self._form(output, scope, steps)
            elif found := scope.column(alias, name):
                form = scope.settled(found)
            else:
                scope, depth = scope.outer, depth + 1
                continue
            return Form("^" * depth + form.exact)
        return Form.word((alias, name))
