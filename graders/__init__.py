"""One answer against one key."""
