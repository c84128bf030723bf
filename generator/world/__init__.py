"""The world: everything that exists before an order is placed, from the seed and the scale."""
