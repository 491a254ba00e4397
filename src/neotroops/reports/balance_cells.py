"""A balance table as a value: its cells, and how it prints."""

from fractions import Fraction
from typing import Literal

from neotroops.chance.display import percent, span
from neotroops.common import tabular
from neotroops.common.checks import refusal
from neotroops.common.names import choose, counted
from neotroops.common.value import Record, frozen

_CSV_HEADER = ["weapon", "target", "distance", "method", "chance", "low", "high", "damage", "damage_low", "damage_high"]


@frozen
class BalanceCell(Record):
    """The result for one weapon against one target, at `distance` metres.

    `chance` is the chance to put the target out of action, and `damage` is the mean hit points that it loses. If
    `method` is "simulated", `interval` and `damage_interval` are their 95% intervals. Otherwise both ends of an
    interval equal the figure. If the weapon is "out of range", every figure is 0.
    """

    weapon: str
    target: str
    distance: float
    method: Literal["exact", "simulated", "out of range"]
    chance: Fraction
    interval: tuple[float, float]
    damage: Fraction
    damage_interval: tuple[float, float]


@frozen
class BalanceTable(Record):
    """The result of `balance_table`. `table["rail gun", "ed"]` is one of its `cells`, which are listed row by row."""

    weapons: tuple[str, ...]
    targets: tuple[str, ...]
    cells: tuple[BalanceCell, ...]
    attacker: str
    distance: float | None
    turns: int
    trials: int
    seed: int | str
    within: float | None = None

    def __getitem__(self, names: tuple[str, str]) -> BalanceCell:
        if not isinstance(names, tuple) or len(names) != 2:
            raise refusal("a cell's key", 'two names, as in table["rail gun", "ed"] (all are in `cells`)', names)
        row = self.weapons.index(choose("weapon", names[0], self.weapons))
        return self.cells[row * len(self.targets) + self.targets.index(choose("target", names[1], self.targets))]

    def render(self, format: str = "text", *, show: str = "chance") -> str:
        """The table as "text", "markdown" or "csv".

        Text and Markdown are a grid that can `show` either "chance" or "damage". CSV has one line for each cell, with
        both.
        """
        format, show = choose("format", format, tabular.FORMATS), choose("figure", show, ("chance", "damage"))
        if format == "csv":
            return tabular.render(_CSV_HEADER, [_csv_row(cell) for cell in self.cells], format)
        title, legend = self._title(show), self._legend()
        if format == "markdown":
            title, legend = tabular.escaped(title), tabular.escaped(legend)
        return "\n\n".join([title, tabular.render(*self._grid(show), format), legend])

    def _grid(self, show: str) -> tuple[list[str], list[list[str]]]:
        figures, width = [self._figure(cell, show) for cell in self.cells], len(self.targets)
        rows = [[weapon, *figures[row * width : (row + 1) * width]] for row, weapon in enumerate(self.weapons)]
        return ["Weapon", *self.targets], rows

    def _figure(self, cell: BalanceCell, show: str) -> str:
        if cell.method == "out of range":
            return cell.method
        if show == "damage":
            mean = f"{float(cell.damage):.2f}"
            return mean if cell.method == "exact" else f"{mean} ({span(*cell.damage_interval, 2)})"
        if cell.method == "exact":
            return percent(cell.chance)
        digits, (low, high) = int(self.trials >= 10_000 or (self.within or 1) <= 0.01), cell.interval
        return f"{float(cell.chance):.{digits}%} ({span(100 * low, 100 * high, digits)})"

    def _title(self, show: str) -> str:
        figure = "Chance to put the target out of action" if show == "chance" else "Mean hit points lost"
        where = "close range" if self.distance is None else f"{self.distance:.13g} m"
        return f"{figure} in {counted(self.turns, 'turn')}, at {where}. Attacker: {self.attacker}."

    def _legend(self) -> str:
        if all(cell.method != "simulated" for cell in self.cells):
            return "Every figure is exact."
        return f"A figure with a 95% interval in brackets is simulated, with seed {self.seed!r}. Any other is exact."

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return tabular.html_table(*self._grid("chance"), f"{self._title('chance')} {self._legend()}")

    def __repr__(self) -> str:
        return f"<BalanceTable of {counted(len(self.weapons), 'weapon')} and {counted(len(self.targets), 'target')}>"


def _csv_row(cell: BalanceCell) -> list[tabular.Cell]:
    figures = (float(cell.chance), *cell.interval, float(cell.damage), *cell.damage_interval)
    return [cell.weapon, cell.target, cell.distance, cell.method, *figures]
