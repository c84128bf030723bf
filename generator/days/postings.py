"""The subledger of a chunk."""

from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame
from fiveboro.generator.ledger import Bookings, post
from fiveboro.generator.plan import Chunk


@fact
def day_postings(bookings: Bookings, chunk: Chunk) -> Frame:
    return post(bookings, chunk.first_id)
