"""Reading and writing networks."""

from relunet.formats.exact import from_json, to_json
from relunet.formats.files import load, save

__all__ = ["from_json", "load", "save", "to_json"]
