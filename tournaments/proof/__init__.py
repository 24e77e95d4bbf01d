"""A tournament's proof file. `writing` needs the database, and `reading`, `checking` and `telling` do not."""
