"""Runs untrusted SQL against a warehouse, in a process that can be killed."""
