"""The rows of the report, and their Markdown."""

from dataclasses import dataclass

HEADER = "| Work | Peer | Lacuna | Ratio | Target | Met |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """One measurement. `met` is None where nothing was measured."""

    work: str
    peer: str = ""
    lacuna: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def markdown(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.met]
        cells = (self.work, self.peer, self.lacuna, self.ratio, self.target, verdict)
        return f"| {' | '.join(cells)} |"


def rate_row(work: str, peer: str, theirs: float, ours: float, *, unit: str, target: float) -> Row:
    """Compare two rates. Lacuna's should be `target` times the peer's."""
    figures = f"{peer}: {theirs:,.0f} {unit}", f"{ours:,.0f} {unit}"
    return _speed_row(work, *figures, ours / theirs, target)


def time_row(work: str, peer: str, theirs: float, ours: float, *, target: int) -> Row:
    """Compare two times in seconds. The peer's should be `target` times Lacuna's."""
    return _speed_row(work, f"{peer}: {duration(theirs)}", duration(ours), theirs / ours, target)


def duration(seconds: float) -> str:
    """Spell a time in the unit that suits it."""
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 600:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min"


def _speed_row(work: str, peer: str, lacuna: str, ratio: float, target: float) -> Row:
    return Row(work, peer, lacuna, f"{ratio:.1f}x", f"{target}x", ratio >= target)
