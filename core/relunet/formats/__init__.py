"""Reading and writing networks."""

from relunet.formats.exact import from_json, load, save, to_json

__all__ = ["from_json", "load", "save", "to_json"]
