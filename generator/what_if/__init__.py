"""Running the year again from a date, with other levers or other luck. It writes no tables."""
