"""Projections: the facts as each source system recorded them. A function is named for its table."""
