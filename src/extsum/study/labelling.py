"""An oracle's search with all its settings."""

from dataclasses import dataclass

from extsum.oracles.search import Gains, Search


@dataclass(frozen=True)
class Labelling:
    """Its name follows from its settings, so systems with equal settings share their labels."""

    method: str
    search: Search
    drop_stopwords: bool
    gains: Gains | None = None
    only_split: str = ""  # if given, the other splits get no labels
    is_given: bool = False  # the corpus's own labels take the place of the search

    @property
    def name(self) -> str:
        search, objective, gains = self.search, self.search.objective, self.gains
        if self.is_given:
            return "given" + (f"-first{search.window}" if search.window else "")
        orders = "".join(map(str, range(objective.lowest, objective.highest + 1)))
        parts = [
            self.method,
            f"rouge{orders}{'f' if objective.f1 else 'r'}",
            self.drop_stopwords and "nostop",
            search.words and f"{search.words}words",
            search.words and not objective.words and "uncut",
            search.sentences and f"{search.sentences}sentences",
            search.window and f"first{search.window}",
            search.nodes and f"{search.nodes}nodes",
            gains and f"gains-rouge{gains.order}-{gains.target}-{gains.steps}steps-{gains.limit}",
            self.only_split,
        ]
        return "-".join(str(part) for part in parts if part)

    def settings(self) -> dict[str, object]:
        """Return the arguments of the stage `label`."""
        if self.is_given:
            return {"window": self.search.window}
        return {
            "method": self.method,
            "objective": self.search.objective._asdict(),
            "limits": self.search.limits(),
            "drop_stopwords": self.drop_stopwords,
            "gains": self.gains,
            "only": self.only_split,
        }
