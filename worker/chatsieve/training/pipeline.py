"""Trains a bundle from nothing, by its recipe."""

from pathlib import Path
from random import Random

import torch
from msgspec.structs import replace

from chatsieve.errors import ChatsieveError
from chatsieve.lexicon import Lexicon
from chatsieve.model.bundle import Shape, read_entries
from chatsieve.training.calibrating import calibrate
from chatsieve.training.corpora import read_calibrating, read_calibration, read_pools, read_ungraded
from chatsieve.training.exporting import write_bundle
from chatsieve.training.fitting import fit
from chatsieve.training.grades import write_grades
from chatsieve.training.learner import Learner
from chatsieve.training.recipe import Schedule, read_recipe


def seeded(seed: int) -> Random:
    """Makes a run repeatable. One thread, because the order of a sum changes its rounding."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    return Random(seed)


def grade(recipe_path: Path, data: Path) -> None:
    """Writes the grades beside the recipe. They are kept, since this takes far the longest."""
    from chatsieve.training.grader import Grader  # slow to import

    recipe, folder = read_recipe(recipe_path), recipe_path.parent
    if not recipe.grading:
        raise ChatsieveError(f"{recipe_path} has no [grading] section")
    random = seeded(recipe.seed)
    ungraded = read_ungraded(recipe, data, Lexicon(read_entries(folder)), random)
    grader = Grader(recipe.grading, random)
    grader.learn(read_calibrating(recipe, data, "train"))
    write_grades(folder, ungraded, grader.grade([each.text for each in ungraded]))


def train(recipe_path: Path, data: Path, out: Path) -> None:
    """The recipe's folder has the lexicon and the project's own data; `data` has the corpora."""
    recipe, folder = read_recipe(recipe_path), recipe_path.parent
    random = seeded(recipe.seed)
    lexicon = Lexicon(read_entries(folder))
    graded = read_calibration(recipe, folder, data)
    pools = read_pools(recipe, folder, data, lexicon)

    def trained(shape: Shape, schedule: Schedule, teachers: list[Learner], title: str) -> Learner:
        learner = Learner(shape, lexicon.entries, schedule)
        fit(learner, pools, lexicon, schedule, random, recipe.swap, teachers, title)
        return learner

    staff = recipe.teachers
    wide = replace(recipe.shape, embedding=staff.embedding, filters=staff.filters)
    teachers = [trained(wide, staff.schedule, [], f"teacher {n + 1}") for n in range(staff.count)]
    learner = trained(recipe.shape, recipe.schedule, teachers, "model")
    learner.network.ruling.bias.data[0] += recipe.hiding_bias
    write_bundle(learner, calibrate(learner, graded, lexicon), recipe.language, folder, out)
