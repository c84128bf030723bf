"""What people read: runs, audits and query results, laid out for the terminal."""
