"""The subledger of what the close books."""

from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame
from fiveboro.generator.ledger import Bookings, post
from fiveboro.generator.plan import Size


@fact
def close_postings(bookings: Bookings, size: Size) -> Frame:
    return post(bookings, size.first_closing_id)
