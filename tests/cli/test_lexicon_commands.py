import os
import subprocess
import sys
from pathlib import Path

import pytest

from chatsieve import Moderator
from chatsieve.files import Source, read_texts
from chatsieve.lexicon import read_lexicon
from chatsieve.lexicon.files import parse_lexicon
from chatsieve.lexicon.importing import Reason, choose_tiers
from chatsieve.lexicon.wordlists import lexicon_lines

DATA = Path(__file__).parents[3] / "shared" / "data"
SELLERS = ["골드천국", "goldking123.com", "ufabet168", "아이템매니아", "010-1234-5678"]
ORDINARY = ["운영자", "거래", "ว่าว", "kid", "1004"]


def test_check_names_the_file_and_line_of_every_bad_entry(run, write):
    write("good.txt", "format 1", "[always custom]", "골드천국", "현금거래", encoding="cp949")
    write("bad.txt", "format 1", "loose", "[sometimes slur]", encoding="utf-16")
    done = run("lexicon", "check", ".")
    assert (done.status, done.out) == (2, "good.txt: 2 always\n")
    assert [line.split(": ")[1] for line in done.err.splitlines()] == ["bad.txt:2", "bad.txt:3"]


def test_check_goes_on_past_an_empty_folder(run, write, tmp_path):
    (tmp_path / "empty").mkdir()
    write("good.txt", "format 1", "[always custom]", "골드천국")
    done = run("lexicon", "check", write("bad.txt", "format 1", "loose"), "empty", "good.txt")
    assert (done.status, done.out) == (2, "good.txt: 1 always\n")
    assert "bad.txt:2" in done.err
    assert "empty: the folder has no .txt files" in done.err


@pytest.fixture(scope="module")
def choices():
    terms = [*SELLERS, *ORDINARY, "시발", "세끼", "짱꼴라촌", "죽어", "ย", "용암군주"]
    log = ["오늘 용암군주 잡으러 갈 사람"]
    return dict(zip(terms, choose_tiers(terms, Moderator(), log), strict=True))


@pytest.mark.parametrize("term", SELLERS)
def test_a_term_that_neither_model_nor_chat_knows_is_always_hidden(choices, term):
    choice = choices[term]
    assert (choice.entry.tier, choice.entry.category) == ("always", "custom")
    assert choice.stopped_alone


@pytest.mark.parametrize("term", ORDINARY)
def test_an_ordinary_word_is_left_to_the_model(choices, term):
    assert (choices[term].entry.tier, choices[term].reason) == ("contextual", Reason.ORDINARY)


def test_a_studios_own_log_shows_what_is_ordinary_in_its_game(choices):
    assert choices["용암군주"].entry.tier == "contextual"
    assert choices["용암군주"].evidence == "in 1 of 1 lines of your log"


def test_a_listed_term_keeps_its_entry_and_a_threat_stays_one(choices):
    assert choices["시발"].entry in Moderator().lexicon.entries
    assert "watch" in {entry.tier for entry in choices["죽어"].entries}


def test_a_respelling_does_not_take_the_hits_of_a_listed_term(choices):
    assert [entry.term for entry in choices["세끼"].entries] == ["새끼"]
    assert "stands for 세끼" in list(lexicon_lines([choices["세끼"]]))[-1]


def test_a_term_that_holds_a_slur_stays_a_slur(choices):
    assert choices["짱꼴라촌"].entry.category == "slur"


def test_a_term_that_is_a_piece_of_most_lines_is_left_out(choices):
    assert choices["ย"].reason is Reason.UNUSABLE
    assert choices["ย"].entries == ()


def test_no_term_stops_being_hidden_without_a_word_about_it(run, write, tmp_path):
    terms = [*SELLERS, *ORDINARY, "ย", "#골드팔아요", "[급처]골드", "씨팍새끼"]
    done = run(
        "lexicon", "import", write("list.csv", "금칙어", *terms, encoding="utf-16"), "-o", "o"
    )
    lines = (tmp_path / "o").read_text("utf-8").splitlines()
    results = Moderator(lexicons=[tmp_path / "o"]).moderate(terms)
    visible = [
        term for term, result in zip(terms, results, strict=True) if result.action == "allow"
    ]
    reported = [line for line in lines if "NOT HIDDEN" in line or "LEFT OUT" in line]
    assert "ย" in visible
    assert all(any(f"{term}  #" in line for line in reported) for term in visible)
    assert {entry.term for entry in read_lexicon(tmp_path / "o")} >= set(terms) - {"ย"}
    assert done.err.startswith(f"{len(terms)} distinct terms")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["aa, bb, cc"], "list.txt:1: 'aa, bb, cc' looks like several terms"),
        (["aa", "b" * 101], "list.txt:2: a term may have at most"),
        (["format 1", "[always custom]"], "a lexicon already"),
        (["2024 spring", "word", "aa"], "list.txt:2: 'word' looks like a header below a title"),
        ([""], "no terms"),
        (["# only a comment"], "no terms"),
    ],
)
def test_a_list_that_cannot_be_imported_whole_is_refused(run, write, lines, cause):
    done = run("lexicon", "import", write("list.txt", *lines))
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def imported(run, *arguments):
    return {entry.term for entry in parse_lexicon(run("lexicon", "import", *arguments).out, "")}


@pytest.mark.parametrize("header", ["금칙어", "Word", "[금칙어 목록]"])
def test_a_header_in_plain_lines_is_left_out_and_named(run, write, caplog, header):
    assert imported(run, write("a.txt", "# sites", header, *SELLERS)) == set(SELLERS)
    assert f"a.txt:2: '{header}' is left out as a header" in caplog.text


def test_a_term_that_looks_like_a_header_can_be_imported(run, write):
    assert "금칙어" in imported(run, write("a.txt", "금칙어", *SELLERS), "--format", "lines")
    assert "금칙어" in imported(run, write("a.csv", "term", "금칙어", *SELLERS))


@pytest.mark.parametrize(("between", "separator"), [(", ", ","), ("\t", r"\t")])
def test_several_terms_may_share_a_line(run, write, between, separator):
    listed = write("a.txt", "# sites", between.join(SELLERS))
    out = run("lexicon", "import", listed, "--separator", separator).out
    assert [entry.term for entry in parse_lexicon(out, "")] == SELLERS


def test_import_writes_nothing_in_the_home_directory(write, tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {name: value for name, value in os.environ.items() if "PYTHAINLP" not in name}
    command = [sys.executable, "-m", "chatsieve", "lexicon", "import", write("a.txt", "goldshop")]
    subprocess.run(command, cwd=tmp_path, env=environment | {"HOME": str(home)}, check=True)
    assert not any(home.iterdir())


def test_import_never_overwrites_a_file(run, write):
    assert "exists already" in run("lexicon", "import", write("a.txt", "x"), "-o", "a.txt").err


@pytest.mark.skipif(not DATA.exists(), reason="needs the public corpora")
def test_a_noisy_list_touches_at_most_one_ordinary_line_in_a_hundred(run, tmp_path):
    run("lexicon", "import", DATA / "wordlists" / "legacy-ko.txt", "-o", "legacy.txt")
    files = [DATA / "ko" / name for name in ("everyday-chat.csv", "utterances.csv")]
    texts = [text for file in files for text in read_texts(Source(file, split="test"))]
    results = Moderator(lexicons=[tmp_path / "legacy.txt"]).moderate(texts)
    assert sum(result.action != "allow" for result in results) <= 0.01 * len(texts)


def chat(abuse, slang, praise, topic):
    """`slang` goes with abuse, and `topic` with abuse and praise alike."""
    for number in range(30):
        yield f"{abuse} {slang} {topic} {number}"
        yield f"{praise} {topic} {number}"
        yield f"{praise} {number}"


@pytest.mark.parametrize(
    ("abuse", "slang", "praise", "topic"),
    [
        ("씨발놈", "쌀먹충", "감사합니다", "던전"),  # Mecab cuts this one in three.
        ("ไอ้เหี้ย", "ดองกิลด์", "ขอบคุณ", "มังกร"),
    ],
)
def test_mining_finds_slang_by_its_company(run, write, abuse, slang, praise, topic):
    out = run("lexicon", "mine", write("log.txt", *chat(abuse, slang, praise, topic))).out
    assert [entry.term for entry in parse_lexicon(out, "")] == [slang]
    assert "30 lines, 30 with known abuse" in out
    assert f"    # {abuse} {slang} {topic} 0\n" in out


@pytest.mark.parametrize(
    ("known", "found"),
    [
        (["[contextual insult]", "쌀먹"], []),
        (["[watch insult]", "쌀먹충"], []),
        (["[watch insult]", "쌀먹"], ["쌀먹충"]),  # Nothing would hide it.
    ],
)
def test_mining_skips_names_spam_and_what_the_lexicon_catches(run, write, known, found):
    lines = [*chat("씨발놈", "문재인 쌀먹충", "감사합니다", "던전"), *["씨발놈 골드천국"] * 50]
    lexicon = write("known.txt", "format 1", *known)
    out = run("lexicon", "mine", write("log.txt", *lines), "--lexicons", lexicon).out
    assert [entry.term for entry in parse_lexicon(out, "")] == found


def test_a_log_without_abuse_gives_no_candidates_and_says_why(run, write):
    assert "No candidates" in run("lexicon", "mine", write("log.txt", "안녕하세요")).out
