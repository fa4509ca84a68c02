"""`python -m benchmarks.speed [SECTION]...`"""

import re
import time
from pathlib import Path

import click
from benchmarks.speed import caching, chart, growth, library, streaming
from benchmarks.speed.bench import ROOT, Bench
from benchmarks.speed.workloads import Workloads

SECTIONS = {
    section.__name__: section
    for section in (
        *(library.workloads, library.library),
        *(streaming.worker, streaming.latency, streaming.scaling, streaming.sizing, caching.redis),
        *(
            growth.startup,
            growth.growth,
            growth.learning,
            growth.hostile,
            streaming.rules,
            streaming.soak,
        ),
    )
}
_CHARTED = {"library", "worker"}
_PAGE = ROOT / "docs/speed.md"


@click.command()
@click.argument(
    "names", metavar=f"[{'|'.join(SECTIONS)}]...", nargs=-1, type=click.Choice(SECTIONS)
)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="../shared/data",
    help="The folder of corpora that docs/corpora.md describes.",
)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", help="Tune on dev.")
@click.option("--rounds", type=click.IntRange(1), default=3, help="Measurements for a median.")
@click.option("--write", is_flag=True, help="Also put the tables into docs/speed.md.")
def main(names, data, split, rounds, write):
    """Print a Markdown table for each section (default: all).

    A run on `test` rows with both `library` and `worker` also draws docs/speed.png.
    """
    names, panels = names or SECTIONS, {}
    with Bench(Workloads(data.resolve(), split), rounds) as bench:
        for name in names:
            began = time.monotonic()
            table = SECTIONS[name](bench)
            click.echo(f"## {name} ({time.monotonic() - began:.0f} s)\n\n{table}\n")
            panels |= table.bars
            if write:
                _replace(name, table)
    if split == "test" and set(names) >= _CHARTED:
        chart.draw(panels, _PAGE.with_suffix(".png"))


def _replace(name, table):
    marked = re.compile(rf"(<!-- {name} -->\n)(\|.*\n)*")
    page = marked.sub(lambda found: f"{found[1]}{table}\n", _PAGE.read_text("utf-8"))
    _PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
