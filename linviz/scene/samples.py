"""The tables that ship with linviz, each with the settings that show it best."""

from dataclasses import dataclass, field, replace

from linviz.folders import RESOURCES
from linviz.scene.display import Limits
from linviz.scene.new_scenes import REGRESSION, scene_of_table, with_columns
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.question_edits import with_formula
from linviz.scene.scene import Scene
from linviz.solver import Settings


@dataclass(frozen=True)
class Sample:
    """A table that ships with linviz, and the scene in which it opens."""

    name: str  # an id that does not depend on the title
    title: str
    file: str
    settings: Settings = field(default_factory=Settings)
    features: tuple[str, ...] | None = None
    target: str | None = None
    threshold: float | None = None
    limits: Limits | None = None
    credit: str = ""
    formula: str | None = None  # in place of `features` and `target`
    locked: bool = False  # it is for asking questions of, and not for dragging

    def scene(self) -> Scene:
        from linviz.data.reading import read_table

        table = read_table(RESOURCES / "samples" / self.file)
        scene = scene_of_table(table, self.settings)
        if self.formula is None:
            scene = with_columns(scene, self.features, self.target)
        else:
            scene = with_formula(scene, self.formula)
        notes = (self.credit, *scene.notes) if self.credit else scene.notes
        scene = scene.with_display(limits=self.limits, confidence_band=self.locked)
        return replace(scene, threshold=self.threshold, notes=notes, locked=self.locked)


SAMPLES = (
    Sample(
        "fifteen-points",
        "Fifteen points",
        "fifteen_points.csv",
        Settings(model="least-squares"),
        threshold=1.6,
    ),
    Sample(
        "three-students",
        "Three students",
        "three_students.csv",
        Settings(optimizer="gd", learning_rate=0.01, epochs=1000, reduction="sum"),
        limits=Limits((0.0, 10.0), HEIGHT_SPAN),
    ),
    Sample(
        "iris", "Iris", "iris.csv", features=("3", "4"), credit="Data: Anderson (1935) and Fisher (1936)."
    ),
    Sample(
        "penguins",
        "Palmer penguins",
        "penguins.csv",
        features=("bill_length_mm", "flipper_length_mm"),
        target="species",
        credit="Data: Gorman and Palmer Station LTER, through Horst, Hill and Gorman (CC0).",
        locked=True,
    ),
    Sample(
        "co2",
        "CO₂ at Mauna Loa",
        "co2.csv",
        REGRESSION,
        formula="co2 ~ date",
        credit="Data: Keeling and Whorf (2004).",
        locked=True,
    ),
    Sample(
        "engel",
        "Engel's food budgets",
        "engel.csv",
        REGRESSION,
        formula="log(foodexp) ~ log(income)",
        credit="Data: Engel (1857), through Koenker and Bassett (1982).",
        locked=True,
    ),
    Sample(
        "grunfeld",
        "Grunfeld's firms",
        "grunfeld.csv",
        REGRESSION,
        formula="log(invest) ~ log(value) + firm",
        credit="Data: Grunfeld, through Kleiber and Zeileis (2008).",
        locked=True,
    ),
    *(
        Sample(
            f"anscombe-{index}",
            f"Anscombe's quartet {numeral}",
            "anscombe.csv",
            REGRESSION,
            (f"x{index}",),
            f"y{index}",
            limits=Limits((2.0, 20.0), (2.0, 14.0)),
            credit="Data: Anscombe (1973).",
        )
        for index, numeral in enumerate(("I", "II", "III", "IV"), start=1)
    ),
)
