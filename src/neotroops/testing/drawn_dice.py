"""Dice whose faces Hypothesis chooses, and so can shrink."""

from hypothesis import note
from hypothesis import strategies as st

from neotroops.chance.dice import Dice, Why, refuse_while_solving
from neotroops.chance.recording import FaceDice, ScriptedDice

# Hypothesis starts from the lowest draw everywhere, on which "reroll a 1" would never end. So after this many rolls
# in a row of nothing but lowest draws, the lowest draw means the next face.
_PATIENCE = 12


class _DrawnDice(FaceDice):
    def __init__(self, draw: st.DrawFn) -> None:
        self._drawn = draw
        self._shown: list[int] = []
        self._lowest_rolls = 0
        try:
            # `note` is refused once the test has ended, and only then is the script whole. These are not public.
            from hypothesis.control import cleanup, should_note
            from hypothesis.reporting import report
        except ImportError:
            self._notes_each_roll = True
        else:
            self._notes_each_roll = False
            if should_note():
                cleanup(lambda: report(f"Dice: {ScriptedDice(self._shown)!r}"))

    def _faces(self, count: int, sides: int, why: Why) -> list[int]:
        refuse_while_solving()
        die = st.integers(0, sides - 1)
        draws = [self._drawn(die) for _ in range(count)]
        faces = [(draw + self._lowest_rolls // _PATIENCE) % sides + 1 for draw in draws]
        self._lowest_rolls = 0 if any(draws) else self._lowest_rolls + 1
        self._shown += faces
        if self._notes_each_roll:
            note(f"Dice so far: {self!r}")
        return faces

    def __repr__(self) -> str:
        # Hypothesis prints a test's arguments before it runs, when no face is drawn yet.
        return repr(ScriptedDice(self._shown)) if self._shown else "<the dice below>"


@st.composite
def _dice(draw: st.DrawFn) -> Dice:
    return _DrawnDice(draw)


def dice() -> st.SearchStrategy[Dice]:
    """Dice for any rule of any game, inside a Hypothesis test. Each face is drawn when the rule asks for it.

    A failure shrinks to few and low faces, which the report prints as `ScriptedDice([...])`.
    """
    return _dice()
