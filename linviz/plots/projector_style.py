"""The plots' colours while presenting."""

from linviz.plots.style import Style, blend


class ProjectorStyle(Style):
    """A style with stronger axes, labels and shading, since a projector washes pale colours out."""

    @property
    def muted(self) -> str:
        return blend(super().muted, self.foreground, 0.4)

    @property
    def faint(self) -> str:
        return blend(super().faint, self.foreground, 0.35)

    def tint(self, colour: str) -> str:
        return blend(super().tint(colour), self.solid(colour), 0.06 if self.dark else 0.17)
