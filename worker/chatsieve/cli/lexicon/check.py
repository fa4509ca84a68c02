"""`chatsieve lexicon check`: the file and line of every bad entry."""

from collections import Counter
from pathlib import Path

import click

from chatsieve.errors import ChatsieveError
from chatsieve.terminal import printable


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
def command(paths: tuple[Path, ...]) -> None:
    """Validate lexicon files, naming the line of each bad entry.

    A PATH is a lexicon file, or a folder whose .txt files, at any depth, are lexicons.
    """
    from chatsieve.lexicon import TIERS, read_lexicon
    from chatsieve.lexicon.files import lexicon_files

    problems, files = [], []
    for path in paths:
        try:
            files += lexicon_files(path)
        except ChatsieveError as error:
            problems.append(str(error))
    for file in files:
        try:
            tiers = Counter(entry.tier for entry in read_lexicon(file))
        except ChatsieveError as error:
            problems.append(str(error))
        else:
            counts = ", ".join(f"{tiers[tier]:,} {tier}" for tier in TIERS if tiers[tier])
            click.echo(f"{printable(str(file))}: {counts or 'no entries'}")
    if problems:
        raise ChatsieveError("\n".join(problems))
