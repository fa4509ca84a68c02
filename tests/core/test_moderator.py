import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import wordfreq
from hypothesis import example, given
from hypothesis import strategies as st
from tests.core.strategies import chat, seeded

from chatsieve import Moderator, Policy, Result
from chatsieve.lexicon import Entry
from chatsieve.lexicon.ordinary import ordinary_lines
from chatsieve.model.runtime import Model


@pytest.fixture
def asked(monkeypatch):
    """The texts that reach a network."""
    texts, run = [], Model.run

    def spy(model, given, hits):
        texts.extend(given)
        return run(model, given, hits)

    monkeypatch.setattr(Model, "run", spy)
    return texts


@pytest.fixture(scope="module")
def forgetful():
    return Moderator(cache_entries=0)


@pytest.fixture(scope="module")
def unusual(forgetful):
    terms = "a발", "!!1", "🙂발", "..", "1"
    return forgetful.with_rules([Entry(term, "always", "custom") for term in terms], [])


def test_a_repeat_is_answered_once(asked):
    moderator = Moderator()
    first, second = moderator.moderate(["아 시발"] * 2)
    assert [first] == [second] == moderator.moderate(["아 시발"])
    assert asked == ["아 시발"]


def test_a_repeat_follows_its_own_policy_and_shares_nothing(moderator):
    masked, spared = moderator.moderate(["아 시발 렉 걸렸다"] * 2, ["default", "relaxed"])
    assert (masked.action, spared.action) == ("mask", "allow")
    masked.spans[0].end = 0
    assert moderator.moderate(["안녕", "아 시발 렉 걸렸다"])[1].spans[0].end == 4


@pytest.mark.parametrize("filler", [["시발 1", "시발 2", "시발 3"], ["시발 " + "가나" * 200]])
def test_what_is_remembered_is_bounded_in_count_and_in_length(asked, filler):
    moderator = Moderator(cache_entries=3)
    for texts in (["아 시발"], filler, ["아 시발"]):
        moderator.moderate(texts)
    assert asked == ["아 시발", *filler, "아 시발"]


def test_a_lone_clean_message_is_remembered_within_the_same_bound(asked):
    moderator = Moderator(cache_entries=3)
    for text in ("아 시발", "안녕", "안녕", "안녕", "아 시발", "파티 구해요", "네", "아 시발"):
        moderator.moderate([text])
    assert asked == ["아 시발"] * 2
    ruled = moderator.with_rules([Entry("안녕", "always", "custom")], [])
    assert [it.moderate(["안녕"])[0].text for it in (moderator, ruled)] == ["안녕", "**"]


def test_each_text_of_a_large_batch_keeps_its_own_policy(moderator):
    results = moderator.moderate(
        ["아 시발 렉 걸렸다"] * 3000, ["default", "relaxed", "relaxed"] * 1000
    )
    assert [result.action for result in results] == ["mask", "allow", "allow"] * 1000


def test_score_all_leaves_no_trace_on_other_policies():
    moderator = Moderator(policies={"all": Policy(score_all=True)})
    for names in (["all", "default"], ["default", "default"], ["default", "all"]):
        results = moderator.moderate(["파티 구해요"] * 2, names)
        assert [it.score is not None for it in results] == [name == "all" for name in names]


def test_the_cnn_sees_only_flagged_messages(asked):
    results = Moderator().moderate(["파티 구해요", "처음부터 가능해요", "", "สวัสดี", "gg"])
    assert asked == ["처음부터 가능해요"]
    assert [result.score is None for result in results] == [True, False, True, True, True]


def test_score_all_sends_every_message_that_shows_anything(asked):
    texts = ["파티 구해요", "🙂", "สวัสดี"]
    *results, blank = Moderator(policies={"all": Policy(score_all=True)}).moderate(
        [*texts, " "], "all"
    )
    assert sorted(asked) == sorted(texts)
    assert all(result.action == "allow" and result.score < 40 for result in results)
    assert blank.score is None


def test_each_hit_is_ruled_on_by_itself(moderator):
    explanation = moderator.explain("처음부터 시발 뭐하냐")
    assert explanation.result.text == "처음부터 ** 뭐하냐"
    assert {(it.term, it.confirmed) for it in explanation.rulings} >= {
        ("음부", False),
        ("시발", True),
    }


def test_one_message_may_mix_three_scripts(moderator):
    (result,) = moderator.moderate(["처음부터 씨발 กลับบ้าน ควย what the fuck"])
    assert result.text == "처음부터 ** กลับบ้าน *** what the ****"


@seeded
@given(chat)
def test_masks_land_on_the_spans_and_nowhere_else(moderator, text):
    (result,) = moderator.moderate([text])
    shown, units, end = list(text), text.encode("utf-16-le", "surrogatepass"), 0
    for span in result.spans:
        assert end <= span.start < span.end <= len(text)
        end = span.end
        shown[span.start : end] = "*" * (end - span.start)
        hidden = text[span.start : end].encode("utf-16-le", "surrogatepass")
        assert units[2 * span.start_utf16 : 2 * span.end_utf16] == hidden
        assert end == len(text) or unicodedata.category(text[end])[0] != "M"
    assert result.text == "".join(shown)
    assert result.action != "allow" or not result.spans


@seeded
@given(st.lists(chat, max_size=8))
def test_a_result_does_not_depend_on_its_batch(moderator, forgetful, texts):
    assert moderator.moderate(texts) == [forgetful.moderate([text])[0] for text in texts]


def test_nor_on_a_large_batch_or_on_other_threads(moderator, forgetful):
    lines = ordinary_lines()[::8]
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda line: forgetful.moderate([line])[0], lines))
    assert moderator.moderate(lines) == alone


@seeded
@given(st.lists(st.text("발a@!1 .🙂ก", max_size=4), max_size=5))
@example(["@발", "a"])
def test_nor_with_terms_that_other_characters_can_spell(unusual, texts):
    assert unusual.moderate(texts) == [unusual.moderate([text])[0] for text in texts]


def test_nor_on_the_lone_message_before_it(forgetful):
    """Short ones share buffers. These cross each limit of size and of hits, and come back."""
    texts = ["꺼져 " * hits + "가" * length for length in range(140) for hits in (7, 5, 1, 6, 2)]
    assert [forgetful.moderate([text])[0] for text in texts] == forgetful.moderate(texts)


def test_the_whole_of_a_long_text_is_examined(moderator):
    (result,) = moderator.moderate(["좋은 하루 " * 1660 + "씨발"])
    assert [(span.start, span.end) for span in result.spans] == [(9960, 9962)]


def test_a_cache_key_follows_the_models_input_and_not_the_policy(moderator):
    def key(moderator, text, policy="default"):
        return moderator.cache_key(*moderator.scan([text], policy).questions)

    changed = moderator.with_rules([Entry("가능", "contextual", "custom")], [])
    text = "처음부터 가능해요"
    assert key(moderator, text) == key(moderator, text, "strict") != key(moderator, text + "!")
    assert key(moderator, text) != key(changed, text)


def test_rules_change_a_copy_and_its_version(moderator):
    changed = moderator.with_rules([Entry("골드샵", "always", "custom")], ["fuck"])
    assert changed.moderate(["골드샵 fuck"])[0].text == "*** fuck"
    assert moderator.moderate(["골드샵 fuck"])[0].text == "골드샵 ****"
    assert changed.version != moderator.version == Moderator().version


def test_a_studios_lexicon_overrides_the_shipped_one(tmp_path):
    path = tmp_path / "own.txt"
    path.write_text("format 1\n[allow]\n병신의 지팡이\n", "utf-8")
    for file_or_folder in (path, tmp_path):
        (result,) = Moderator(lexicons=[file_or_folder]).moderate(["병신의 지팡이 팜 씨발"])
        assert result.text == "병신의 지팡이 팜 **"


def test_results_do_not_share_changes(moderator):
    (result,) = moderator.moderate(["안녕"])
    assert pickle.loads(pickle.dumps(result)) == Result("allow", "안녕", [], None, [])
    with pytest.raises(TypeError, match="shared"):
        result.reasons.append("mine")


def test_a_lone_string_is_refused(moderator):
    with pytest.raises(TypeError, match="list of texts"):
        moderator.moderate("안녕")


def test_the_core_imports_no_server_or_training_code():
    code = "import sys, chatsieve; chatsieve.Moderator().moderate(['시발']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "aiokafka", "faust", "redis", "aiohttp", "konlpy"} & set(loaded)


def test_common_english_words_pass_unless_they_are_listed(moderator):
    listed = {entry.term for entry in moderator.lexicon.entries if entry.hides}
    words = [word for word in wordfreq.top_n_list("en", 20_000) if word.isalpha()]
    results = zip(words, moderator.moderate(words), strict=True)
    assert {word for word, result in results if result.action != "allow"} <= listed
