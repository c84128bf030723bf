"""The days: the detail of a chunk's orders, from basket to bank. No chunk reads another."""
