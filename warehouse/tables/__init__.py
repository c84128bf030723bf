"""The tables that models see, one file for each source system."""
