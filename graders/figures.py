"""What a verdict on a simulated task measured, for the report to draw."""

from typing import Literal

from pydantic import BaseModel


class Fan(BaseModel, frozen=True):
    """An answer's three quantiles at each step of one series, and some of the futures that it was scored against."""

    title: str
    steps: tuple[str, ...]
    quantiles: tuple[tuple[float, float, float], ...]
    futures: tuple[tuple[float, ...], ...]


class Coverage(BaseModel, frozen=True):
    """The share of outcomes inside the answer's 80% intervals, and inside the ideal ones. Counts often tie a bound."""

    answer: float
    ideal: float


class Catch(BaseModel, frozen=True):
    """Whom an answer stopped, and in dollars what that saved and cost."""

    guilty: int
    honest: int
    saved: float
    saveable: float
    margin_lost: float


class Figures(BaseModel, frozen=True):
    """The raw figures behind a score. Higher is better, so a `loss` is given with a minus sign."""

    unit: Literal["loss", "dollars"]
    answer: float
    baseline: float
    reference: float
    ceiling: float
    coverage: Coverage | None = None
    fans: tuple[Fan, ...] = ()
    catch: Catch | None = None


def worded(raw: float, unit: str) -> str:
    if unit == "loss":
        return f"a loss of {abs(raw):.2%}"
    return f"a {'gain' if raw >= 0 else 'loss'} of ${abs(raw):,.0f}"
