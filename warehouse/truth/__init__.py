"""The hidden truth that oracles read: clean, wide frames with every fact resolved."""
