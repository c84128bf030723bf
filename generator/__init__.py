"""How the warehouse is made: simulate the truth, then project it into tables."""
