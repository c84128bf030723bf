"""What the families that are scored by re-running the world share. Their references read only the tables."""
