"""What people type into the search box."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, literal, numbered, repeated, stack
from fiveboro.generator.world.city import catalog
from fiveboro.generator.world.typing_slips import misspelt

# The ways of typing each term, and how common each is.
_TYPINGS = (
    *(("plain", 560), ("capital", 130), ("spaced", 60), ("capital spaced", 25), ("upper", 8), ("indented", 5)),
    *(("unfinished", 30),) * 4,
    *(("slip", 10),) * 8,
    *(("capital slip", 6),) * 2,
)
_DIETS = {"X": "vegan", "V": "vegetarian", "G": "gluten free"}
_WISHES = ("{} near me", "best {}", "{} delivery", "cheap {}", "{} open now", "good {}")
# The higher, the more of a cuisine's searches go to its first few terms.
_HEAD = 4.5


@fact
def search_terms(stores: Frame) -> Frame:
    """Each store's name, so that its term has its id, and then the words for each cuisine, commonest first."""
    rows = [
        (cuisine_id, term)
        for cuisine_id, cuisine in enumerate(catalog("cuisines")["cuisines"], 1)
        for term in _terms(
            cuisine["name"], cuisine["searched_as"], cuisine["main"], cuisine["side"] + cuisine["dessert"]
        )
    ]
    names = stores.select(term=col.brand.str.to_lowercase())
    return numbered(stack(names, literal("cuisine_id term", rows)), "term_id")


@fact
def search_queries(search_terms: Frame, dice: Dice) -> Frame:
    roll = dice.by("term_id", "nth")
    frame = attach(
        repeated(search_terms, len(_TYPINGS), "nth"),
        numbered(literal("typing share", _TYPINGS), "nth", first=0),
        "nth",
        "typing",
    )
    bare = col.term.str.normalize("NFKD").str.replace_all(r"[^a-z -]", "")
    frame = frame.with_columns(term=when(roll.chance("bare", 0.5)).then(bare).otherwise("term"))
    letters = col.term.str.len_chars().cast(pl.Int64)
    typed = (
        when(col.typing == "unfinished")
        .then(col.term.str.head(roll.between("stops", (letters // 2).clip(3), (letters - 1).clip(3))))
        .when(col.typing.str.contains("slip"))
        .then(misspelt(col.term, roll))
        .otherwise("term")
    )
    cased = (
        when(col.typing.str.contains("capital"))
        .then(col.term.str.head(1).str.to_uppercase() + col.term.str.slice(1))
        .when(col.typing == "upper")
        .then(col.term.str.to_uppercase())
        .otherwise("term")
    )
    before = when(col.typing == "indented").then(lit(" ")).otherwise(lit(""))
    after = when(col.typing.str.contains("spaced")).then(lit(" ")).otherwise(lit(""))
    return frame.with_columns(term=typed).select(query=before + cased + after)


def query_for(store_id: pl.Expr, search_terms: Frame, search_queries: Frame, roll: Dice) -> pl.Expr:
    """The store's name or, where that is NULL, words for the row's `cuisine_id`."""
    spans = search_terms.drop_nulls().group_by("cuisine_id", maintain_order=True).agg(col.term_id.min(), pl.len())
    first, count = (lit(spans[name]).gather(col.cuisine_id - 1) for name in ("term_id", "len"))
    term = store_id.fill_null(first + (roll.uniform("term") ** _HEAD * count).cast(pl.Int64))
    typing = roll.choice("typing", {nth: share for nth, (_, share) in enumerate(_TYPINGS)})
    return lit(search_queries["query"]).gather((term - 1) * len(_TYPINGS) + typing)


def _terms(name: str, synonyms: list[str], mains: list[str], others: list[str]) -> list[str]:
    """A diet goes only with a dish that suits it."""
    tags = {dish.lower(): letters for dish, _, letters in (entry.split("|") for entry in mains + others)}
    common = [name.lower(), *synonyms, *list(tags)[: len(mains)]]
    suited = [(diet, dish) for dish, letters in tags.items() for letter, diet in _DIETS.items() if letter in letters]
    terms = [
        *common,
        *tags,
        *(f"{diet} {name.lower()}" for diet, _ in suited),
        *(f"{diet} {dish}" for diet, dish in suited),
        *(wish.format(term) for term in common for wish in _WISHES),
    ]
    return list(dict.fromkeys(terms))
