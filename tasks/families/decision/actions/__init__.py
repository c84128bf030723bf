"""Each action, with how the reference judges it from the tables."""
