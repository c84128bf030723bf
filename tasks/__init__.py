"""The tasks, a folder each, and the code that loads, keys and audits them."""
