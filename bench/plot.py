"""Draws the output of 'statewave bench --json' as an SVG file for docs/performance.md."""

# mypy: disable-error-code="import"

import argparse
import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bench.common import Json

# The field, its factor and the title of each panel.
PANELS = (
    ("transitions_per_second", 1e-6, "Million transitions a second"),
    ("states_per_second", 1e-6, "Million states a second"),
    ("share_of_ceiling", 100, "Share of the random-read ceiling, %"),
    ("bytes_per_state", 1, "Bytes a state"),
)
STYLES = ("o-", "s--", "^:", "D-.")


def read_backends(path: Path) -> list[Json]:
    document = json.loads(path.read_text())
    if document["format"] != 1 or document["verdict"] != "pass":
        raise ValueError("it is not a complete benchmark in format 1")
    backends: list[Json] = document["backends"]
    return backends


def draw(backends: list[Json], output: Path) -> None:
    """A colour is a family, and a line style a processor."""
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    families = sorted({model["family"] for backend in backends for model in backend["models"]})
    for axes, (field, factor, title) in zip(figure.subplots(2, 2).flat, PANELS):
        for place, backend in enumerate(backends):
            for colour, family in enumerate(families):
                models = [model for model in backend["models"] if model["family"] == family]
                axes.plot(
                    [model["states"] for model in models],
                    [model[field] * factor for model in models],
                    STYLES[place % len(STYLES)],
                    color=f"C{colour}",
                    label=f"{family} on {backend['processor']}",
                )
        axes.set(title=title, xlabel="States", xscale="log", ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.grid(alpha=0.3)
    figure.axes[-1].legend(fontsize="small")
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "statewave", "svg.fonttype": "none"}):
        figure.savefig(output, metadata={"Date": None} if output.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run-plot", description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="one JSON file for each run")
    parser.add_argument("-o", "--output", type=Path, required=True, help="an .svg or .png file")
    settings = parser.parse_args()
    backends = []
    for path in settings.results:
        try:
            backends += read_backends(path)
        except (OSError, ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path} is no output of 'statewave bench --json': {error}")
    draw(backends, settings.output)


if __name__ == "__main__":
    main()
