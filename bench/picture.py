"""Makes the picture of a report for the README.

python3 -m bench.picture needs build/statewave and Chromium, and writes docs/report.png.
"""

import tempfile
from pathlib import Path

from bench.browser import browser
from bench.common import ROOT, Failure, timed

MODEL = "models/protocols/cash-machine-fault.bp"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser() as tab:
        page = Path(folder) / "report.html"
        run = timed([ROOT / "build" / "statewave", "check", MODEL, "--report", page], ROOT)
        if run.status != 1:
            raise Failure(f"{MODEL} gave no counterexample: {run.errors}")
        tab.open(page, width=1060)
        (ROOT / "docs" / "report.png").write_bytes(tab.screenshot("#trace-1", "#trace-1"))


if __name__ == "__main__":
    main()
