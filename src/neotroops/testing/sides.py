"""What the fights of the smaller games share."""

from typing import TypeVar

from hypothesis import strategies as st

T = TypeVar("T")


def sides_of(fighters: st.SearchStrategy[T]) -> st.SearchStrategy[dict[str, list[T]]]:
    side = st.lists(fighters, min_size=1, max_size=3)
    return st.fixed_dictionaries({"blue": side, "red": side}, optional={"green": side})
