"""The spine: one sequential pass that decides all that one day hands to the next."""
