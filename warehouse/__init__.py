"""What the warehouse is: its tables, its truth, its stored format and the sandbox that queries it."""
