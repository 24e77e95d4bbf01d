"""A whole site in one file, which either database can write and either can load. See docs/backups.md."""
