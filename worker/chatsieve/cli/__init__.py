"""The `chatsieve` command. Each subcommand is a module that exposes a click `command`."""

import io
import sys

import click

from chatsieve.cli.frame import LazyGroup
from chatsieve.errors import ChatsieveError
from chatsieve.terminal import printable

_EXTRAS = {
    **dict.fromkeys(("mecab_ko", "pythainlp", "wordfreq"), "lexicon"),
    **dict.fromkeys(
        ("konlpy", "matplotlib", "onnx", "onnxscript", "torch", "transformers"), "train"
    ),
}


@click.group(cls=LazyGroup, package=__name__)
@click.version_option(package_name="chatsieve", prog_name="chatsieve")
def cli() -> None:
    """Moderate Korean and Thai chat with a dictionary filter, then a CNN."""


def main() -> None:
    """Run a command. An error that the user can fix ends it with its message and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is a file that we read back, whatever the locale of this machine.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        cli(prog_name="chatsieve", help_option_names=["-h", "--help"])
    except (ChatsieveError, OSError) as error:
        _fail(_describe(error))
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package not in _EXTRAS:
            raise
        _fail(f"this needs {package}: install chatsieve with its `{_EXTRAS[package]}` extra")


def _fail(message: str) -> None:
    for line in message.split("\n"):
        click.echo(f"chatsieve: {printable(line)}", err=True)
    sys.exit(2)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
