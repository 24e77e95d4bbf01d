"""Signs of cheating, and players' reports, kept for operators to judge."""
