"""The close: what sums over chunks, from their summaries."""
