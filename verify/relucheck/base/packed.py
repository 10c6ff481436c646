"""Large JSON data that passes between processes as text, and is parsed only where it is read."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any


class Packed(Mapping[str, Any]):
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.text = json_text(data)

    def __bool__(self) -> bool:
        return self.text != "{}"

    def __getitem__(self, key: str) -> Any:
        return _parsed(self.text)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_parsed(self.text))

    def __len__(self) -> int:
        return len(_parsed(self.text))


def json_text(data: Mapping[str, Any]) -> str:
    return data.text if isinstance(data, Packed) else json.dumps(data)


@lru_cache(maxsize=32)
def _parsed(text: str) -> dict[str, Any]:
    return dict(json.loads(text))
