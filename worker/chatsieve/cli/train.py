"""`chatsieve train`: a bundle fine-tuned on a studio's file, or made from nothing by a recipe."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from chatsieve.cli.reading import FILE, reading_options
from chatsieve.files import Labelled, Source, read_labelled

_FOLDER = click.Path(file_okay=False, exists=True, path_type=Path)


@click.command()
@click.argument("files", type=FILE, nargs=-1)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="The folder for the new bundle.",
)
@click.option("--bundle", type=_FOLDER, help="Start from this bundle, not the shipped one.")
@click.option("--seed", default=0, help="Another seed gives another fine-tuned model.")
@click.option("--recipe", type=FILE, help="Train from nothing, as this recipe.toml says.")
@click.option("--data", type=_FOLDER, help="The folder with the recipe's corpora.")
@click.option("--regrade", is_flag=True, help="First make the recipe's grades.tsv anew.")
@reading_options(labels=True)
def command(
    files: tuple[Path, ...],
    source: Callable[[Path], Source],
    out: Path,
    bundle: Path | None,
    seed: int,
    recipe: Path | None,
    data: Path | None,
    regrade: bool,
) -> None:
    """Fine-tune a model on labelled files, or train one by a recipe.

    FILES have a text column and a yes/no column. The shipped bundle of their main language is
    fine-tuned, and the figures before and after are printed.
    """
    if bool(files) == bool(recipe) or bool(recipe) != bool(data):
        raise click.UsageError("give either labelled FILES, or both --recipe and --data")
    if regrade and not recipe:
        raise click.UsageError("--regrade goes with --recipe")
    rows = [row for file in files for row in read_labelled(source(file))]
    out.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out).close()  # fails now, and not after the work
    if recipe and data:
        from chatsieve.training.pipeline import grade, train

        if regrade:
            grade(recipe, data)
        train(recipe, data, out)
    else:
        _fine_tune(rows, bundle, out, seed)
    click.echo(f"Wrote the bundle to {out}. To serve it: chatsieve worker --bundles {out}")


def _fine_tune(rows: list[Labelled], bundle: Path | None, out: Path, seed: int) -> None:
    from chatsieve.evaluation import measure
    from chatsieve.model.bundle import read_bundle, shipped_folders
    from chatsieve.moderator import Moderator
    from chatsieve.training.tuning import LEARNED, fine_tune, held_apart, main_language

    shipped = {folder.name: folder for folder in shipped_folders()}
    start = bundle or shipped[main_language(rows)]
    learned_from, held = held_apart(rows)
    before = measure(Moderator([start]), held or rows)
    terms = fine_tune(read_bundle(start), learned_from, out, seed)
    after = measure(Moderator([out]), held or rows)
    click.echo(
        f"Learned from {len(learned_from):,} rows and measured on {len(held):,} others."
        if held
        else f"{len(rows):,} rows are too few to hold any out: measured on those it learned from."
    )
    click.echo(f"before  {before.summary()}\nafter   {after.summary()}")
    if terms:
        click.echo(f"New watch terms, in lexicon/{LEARNED}: {len(terms):,}")
    if after.matrix.accuracy < before.matrix.accuracy:
        click.echo("The new bundle is the less accurate on these rows.")
