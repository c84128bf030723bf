"""Companies that pay for their employees' meals."""

from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame


@projection
def corp_companies(companies: Frame) -> Frame:
    return companies
