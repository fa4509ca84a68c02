"""`chatsieve train` on small made-up data, through to a bundle that moderates."""

import csv
import shutil
from itertools import product

import pytest
import torch
from click.testing import CliRunner
from transformers import BertConfig, BertModel, BertTokenizer

from chatsieve import Moderator
from chatsieve.cli import cli
from chatsieve.lexicon import Lexicon
from chatsieve.model.bundle import Calibration, Shape, read_bundle, shipped_folders
from chatsieve.training.calibrating import score_terms
from chatsieve.training.examples import Example
from chatsieve.training.exporting import read_learner, score_layers
from chatsieve.training.fitting import read
from chatsieve.training.grades import read_grades
from chatsieve.training.network import Network
from chatsieve.training.recipe import Schedule

RECIPE = """
language = "ko"
teachers = { count = 1, schedule = { epochs = 12, batch = 16, rate = 0.02 } }
invented = 20
shape = { ngram_bits = 10, embedding = 16, filters = 8, gates = ["abuse"] }
schedule = { epochs = 12, batch = 16, rate = 0.02 }

[[corpus]]
path = "chat.csv"
calibrates = true
labels.swears = { column = "bad", values = { 0 = 0, 1 = 1 } }
labels.offensiveness = { column = "bad", values = { 0 = 0, 1 = 1 } }
"""
STARTS, ENDS = ["", "야 ", "오늘 ", "근데 ", "저기 ", "와 "], ["", " 진짜", " ㅋㅋ", "?", " 봐"]


def run(*arguments):
    result = CliRunner().invoke(cli, ["train", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def around(middle):
    return [f"{start}{middle}{end}" for start, end in product(STARTS, ENDS)]


def write_recipe(folder, recipe):
    """With a lexicon and a corpus, in which a potato is sometimes an insult."""
    (folder / "lexicon").mkdir()
    (folder / "lexicon/terms.txt").write_text("format 1\n[contextual insult]\n감자\n", "utf-8")
    (folder / "recipe.toml").write_text(recipe)
    lines = [
        (text, bad)
        for bad, middle in enumerate(["감자 수확", "너 감자야"])
        for text in around(middle)
    ]
    rows = [(*line, split) for line in lines for split in ("train", "dev")]
    write_csv(folder / "chat.csv", ["text", "bad", "split"], rows)
    return [text for text, _ in lines]


def test_a_recipe_teaches_spans_from_message_labels(tmp_path):
    write_recipe(tmp_path, RECIPE)
    out = tmp_path / "out"
    assert run("--recipe", tmp_path / "recipe.toml", "--data", tmp_path, "--out", out)[0] == 0
    results = Moderator([out]).moderate(["내일 감자 수확", "흠 너 감자야"])
    assert [result.text for result in results] == ["내일 감자 수확", "흠 너 **야"]
    assert str(tmp_path).encode() not in (out / "model.onnx").read_bytes()


def test_a_grader_labels_rows_and_crops_without_keeping_their_text(tmp_path, monkeypatch):
    monkeypatch.setattr("chatsieve.training.grades.SHORT", 0)
    encoder = tmp_path / "encoder"
    graded = f"""
labels.abuse = {{ column = "bad", values = {{ 0 = 0, 1 = 1 }} }}
labels.sentiment = {{ column = "bad", values = {{ 0 = 1, 1 = 0 }} }}
graded = 1
crops = 2

[grading]
encoder = '{encoder}'
layers = 1
epochs = 300
"""
    texts = write_recipe(tmp_path, RECIPE.replace("epochs = 12", "epochs = 1") + graded)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "너", "감자", "감자야", "수확"]
    vocabulary = {word: index for index, word in enumerate(words)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(encoder)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=8, num_hidden_layers=1, **sizes)).save_pretrained(encoder)

    recipe = "--recipe", tmp_path / "recipe.toml", "--data", tmp_path
    assert run(*recipe, "--regrade", "--out", tmp_path / "out")[0] == 0
    assert (tmp_path / "grades.tsv").read_text("utf-8").isascii()
    grades = {each.text: each.offensiveness for each in read_grades(tmp_path, texts, 1)}
    assert grades.keys() > set(texts)
    assert all("감자" in text for text in grades)
    innocent, insulting = (map(grades.get, around(it)) for it in ("감자 수확", "너 감자야"))
    assert max(innocent) < min(insulting)


def test_fine_tuning_learns_a_studios_words_and_keeps_the_rest(tmp_path):
    rows = [(text, "Y") for text in around("뿌꾸빵 같은")] + [
        (text, "N") for text in around("지랄탄 구함")
    ]
    file = write_csv(tmp_path / "own.csv", ["Message", "Label"], rows)
    status, output = run(file, "--out", tmp_path / "out")
    assert status == 0
    assert "before  accuracy 0." in output
    assert "after   accuracy 1.000" in output

    texts = ["완전 뿌꾸빵 같은데", "싸게 지랄탄 구함요", "지랄하지 마라", "처음부터 가능해요"]
    allowed = [it.action == "allow" for it in Moderator([tmp_path / "out"]).moderate(texts)]
    assert allowed == [False, True, False, True]


@pytest.mark.parametrize("folder", shipped_folders(), ids=lambda folder: folder.name)
def test_torch_reads_a_bundle_back_as_onnx_runs_it(folder):
    bundle = read_bundle(folder)
    text = {"ko": "처음부터 시발 뭐하냐", "th": "อากาศร้อนเหี้ย"}[folder.name]
    learner = read_learner(bundle, bundle.entries, Schedule())
    ((_, logits),) = read(learner, [Example(text)], Lexicon(bundle.entries))
    fitted = bundle.manifest.calibration
    terms = score_terms(logits.abuse, logits.sentiment, logits.direct)[0]
    score = fitted.alpha * terms[0] + fitted.beta * terms[1] + fitted.gamma * terms[2] + fitted.bias
    served = Moderator().moderate([text])[0].score
    assert 100 * score.sigmoid().item() == pytest.approx(served, abs=0.15)


@pytest.mark.parametrize("gates", [(), ("sentiment",), ("sentiment", "abuse")])
def test_the_exported_score_is_the_formula_whatever_the_gates(gates):
    torch.manual_seed(1)
    network, features = Network(Shape(filters=4, gates=gates)), torch.rand(50, 12) * 9
    terms = score_terms(*network.koas(features), network.direct(features))
    exported = score_layers(network, Calibration(0.5, 2, 3, -1))(network.koas.with_gated(features))
    assert torch.allclose(exported[:, 0], terms @ torch.tensor([0.5, 2, 3]) - 1, atol=1e-4)


def test_the_shipped_thai_model_never_learns_from_the_tweets():
    assert "toxicity-tweets" not in (shipped_folders()[1] / "recipe.toml").read_text("utf-8")


def test_files_and_a_recipe_do_not_go_together(tmp_path):
    recipe = shutil.copy(shipped_folders()[0] / "recipe.toml", tmp_path)
    status, output = run(recipe, "--recipe", recipe, "--out", tmp_path / "out")
    assert (status, "either" in output) == (2, True)
