"""What people take away: a tournament as a file, or drawn as text."""

from tournaments.exports.files import FORMATS, PARTS, Export, export, links

__all__ = ["FORMATS", "PARTS", "Export", "export", "links"]
