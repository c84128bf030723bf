"""A whole run: prediction files, grading and the stored record."""
