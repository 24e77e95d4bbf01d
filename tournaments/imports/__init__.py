"""Reading the files that organisers bring: definitions, rosters and saved ledgers."""
