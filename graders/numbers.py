"""Exact decimal arithmetic on whole columns. A number is 128-bit `units` with a count of `places`."""

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

FLOAT_GUARD_PLACES = 6
_POWERS = pl.Series([10**power for power in range(39)], dtype=pl.Int128)
_LARGEST = pl.lit(2**127 - 1, pl.Int128)


def to_units(values: pa.Array, places: int, *, must_be_exact: bool = False) -> pl.Series:
    """Each number in units of `places` decimals, halves away from zero, or NULL for one that can equal no key.

    With `must_be_exact`, a number that would lose digits is NULL too.
    """
    frame = _digits(values)
    if pa.types.is_floating(values.type):
        guarded = pl.min_horizontal("places", places + FLOAT_GUARD_PLACES)
        frame = frame.select(units=_rescaled(frame, guarded), places=guarded)
    units = _rescaled(frame, pl.lit(places))
    if must_be_exact:
        dropped = pl.col.places - places
        is_exact = (pl.col.units == 0) | ((dropped <= 38) & (pl.col.units % _power(dropped) == 0))
        units = pl.when(is_exact).then(units)
    return frame.select(units).to_series()


def from_units(units: pl.Series, places: int) -> pa.Array:
    return units.cast(pl.Decimal(38, 0)).to_arrow().view(pa.decimal128(38, places))


def _digits(values: pa.Array) -> pl.DataFrame:
    if pa.types.is_integer(values.type):
        return pl.DataFrame({"units": pl.Series(values).cast(pl.Int128)}).with_columns(places=0)
    if pa.types.is_decimal128(values.type):
        units = pl.Series(values.view(pa.decimal128(38, 0))).to_physical()
        return pl.DataFrame({"units": units}).with_columns(places=values.type.scale)
    # Arrow prints a float as the shortest text that reads back as it.
    text = pl.Series(pc.cast(values, pa.string())).str.to_lowercase()
    parts = text.str.split_exact("e", 1).struct.rename_fields(["mantissa", "exponent"]).struct.unnest()
    mantissa = pl.col.mantissa
    if pa.types.is_decimal(values.type):
        mantissa = mantissa.str.replace(r"(\.\d*?)0+$", "${1}")
    point = mantissa.str.find(".", literal=True).cast(pl.Int64)
    return parts.select(
        units=mantissa.str.replace(".", "", literal=True).cast(pl.Int128, strict=False),
        places=(mantissa.str.len_bytes() - point - 1).fill_null(0) - pl.col.exponent.cast(pl.Int64).fill_null(0),
    )


def _rescaled(frame: pl.DataFrame, places: pl.Expr) -> pl.Expr:
    units, dropped = pl.col.units, pl.col.places - places
    if frame.select((dropped == 0).all()).item():
        return units
    divisor, factor = _power(dropped), _power(-dropped)
    rounded = units.abs() // divisor + ((dropped > 0) & (units.abs() % divisor >= divisor // 2)).cast(pl.Int128)
    fits = (units == 0) | ((dropped >= -38) & (units.abs() <= _LARGEST // factor))
    return pl.when(dropped > 38).then(units * 0).when(fits).then(rounded * factor * units.sign())


def _power(exponent: pl.Expr) -> pl.Expr:
    return pl.lit(_POWERS).gather(exponent.clip(0, 38))
