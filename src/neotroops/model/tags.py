"""Tags: words that mean nothing to the rules, for a mechanic to look for."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from neotroops.common.checks import Between, Name
from neotroops.common.names import normal

Tags = Annotated[Sequence[Name], Between(high=100)]


class _Tags(tuple[str, ...]):
    def __contains__(self, tag: object) -> bool:
        return isinstance(tag, str) and normal(tag) in map(normal, self)


def as_tags(tags: Iterable[str]) -> Sequence[str]:
    """In order and each once, in a tuple that finds a tag in any spelling."""
    spellings = {normal(tag): tag for tag in sorted(tags, reverse=True)} if tags else {}
    return _Tags(spellings[key] for key in sorted(spellings)) if spellings else ()
