"""Time and peak memory of `chatsieve lexicon mine` as the log grows.

python -m benchmarks.mining_scale CORPORA

Each line joins halves of two `train` rows, so that few repeat and new words keep coming.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from benchmarks.mining import CORPORA, train_rows

SIZES = (100_000, 1_000_000)
HALF = 20  # characters


@click.command(help=__doc__)
@click.argument("data", metavar="CORPORA", type=click.Path(True, False, path_type=Path))
def main(data):
    rows = [" ".join(text.split()) for language in CORPORA for text in train_rows(data, language)]
    chance = random.Random(0)
    print("| Lines | CPU seconds | Peak memory, MB |\n|---|---|---|")
    for size in SIZES:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt") as log:
            pairs = (chance.choices(rows, k=2) for _ in range(size))
            log.writelines(f"{first[:HALF]}{second[-HALF:]}\n" for first, second in pairs)
            log.flush()
            command = [sys.executable, "-m", "chatsieve", "lexicon", "mine", log.name]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit("mining failed")
        print(f"| {size:,} | {used.ru_utime + used.ru_stime:.0f} | {used.ru_maxrss / 1024:.0f} |")


if __name__ == "__main__":
    main()
