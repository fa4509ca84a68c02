"""Folding and matching, with small lexicons and no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.core.strategies import chat, seeded

from chatsieve.lexicon import Entry, Lexicon
from chatsieve.text import Batch

TERMS = "시발 병신 존나 새끼 보지 씹 ㅅㅂ fuck ass 18 🖕 เหี้ย แม่ง ควย น้ำเน่า".split()  # noqa: SIM905
LEXICON = Lexicon(
    [*(Entry(term, "always", "profanity") for term in TERMS), Entry("시발점", "allow")]
)


def found(text, lexicon=LEXICON):
    return [(hit.entry.term, text[hit.start : hit.end]) for hit in lexicon.find(Batch([text]))]


DISGUISES = {
    "시발": [
        *("시1발", "시.발", "시 발", "시🙂발", "시\u200b발", "시\u3164발", "시x발", "시\0발"),
        *("ㅅㅣ발", "ㅅㅣㅂㅏㄹ", "시바ㄹ", "ㅅ ㅣ 발", "^^ㅣ발", "人ㅣ발", "시ㅂrㄹ"),
        *("씨발", "씨이이발", "시바아알", "시ㅡ발", "씨빨", "쉬발"),
        *("\u1109\u1175\u1107\u1161\u11af", "\uffb5\uffdc\uffb2\uffc2\uffa9"),
        *("tlqkf", "Tlqkf", "ｔｌｑｋｆ", "sibal", "ssibal", "si발", "시bal"),
    ],
    "병신": ["병1신", "벼ㅇ신", "qudtls", "byeongsin", "병sin", "byung신", "뼝씬"],
    "존나": ["whssk", "조온나"],
    "새끼": ["세끼", "쌔끼", "새애끼", "새낔"],
    "씹": ["씹"],
    "ㅅㅂ": ["ㅅ.ㅂ", "ㅆㅂ", "ㅅ1ㅂ", "㉦㉥"],
    "fuck": ["FUCK", "f.u.c.k", "f u c k", "fuuuck", "ｆｕｃｋ", "fück", "fuсk", "𝐟𝐮𝐜𝐤", "fuckkk"],
    "ass": ["a55", "a$$", "a$s", "@ss"],
    "เหี้ย": ["เหี้้้ยยยย", "เ หี้ ย", "เหี้.ย", "เห้ีย", "เหี้555ย", "เหี้e"],
    "แม่ง": ["เเม่ง"],
    "น้ำเน่า": ["น\u0e4d\u0e49าเน่า", "น\u0e49\u0e4dาเน่า", "นำ\u0e49เน่า"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("term", "written"), [(term, each) for term, ways in DISGUISES.items() for each in ways]
)
def test_a_disguise_is_found_exactly_where_it_stands(term, written):
    assert found(written) == [(term, written)]
    assert found(f"🙂 와 {written} 뭐") == [(term, written)]


@pytest.mark.parametrize(
    "text",
    ["십", "보직", "옷방", "시 apple pie 발", "class", "as", "who's 118", "455", "시발점", "คอย"],
)
def test_a_softer_sound_or_part_of_a_word_is_no_hit(text):
    assert found(text) == []


def test_an_allowed_term_cancels_only_what_it_contains():
    assert [hit.start for hit in LEXICON.find(Batch(["시발점 시발 점수"]))] == [4]


def test_a_term_across_two_words_is_left_to_the_model():
    hits = LEXICON.find(Batch(["다시 발로", "아 시 발 진짜", "아시발진짜"]))
    assert [hit.certain for hit in hits] == [False, True, True]


def test_a_compound_gives_way_to_its_words():
    lexicon = Lexicon(Entry(term, "always", "insult") for term in ("병신", "새끼", "병신새끼"))
    assert found("병신 새끼", lexicon) == [("병신", "병신"), ("새끼", "새끼")]
    assert found("병신새끼", lexicon)[0] == ("병신새끼", "병신새끼")


def test_a_few_keys_of_an_english_word_are_no_disguise():
    lexicon = Lexicon(Entry(term, "always", "insult") for term in ("놈", "새끼"))
    assert found("sharp toRldi", lexicon) == [("새끼", "toRl")]


def test_five_keys_amid_a_short_word_are_chance_and_amid_a_long_one_are_not():
    lexicon = Lexicon([Entry(term, "contextual", "profanity") for term in ("새갸", "시발")])
    assert found("authority dktlqkfwlsWk", lexicon) == [("시발", "tlqkf")]


def test_no_term_reaches_across_messages():
    assert LEXICON.find(Batch(["시", "발", "", "fu", "ck"])) == []


def test_a_hit_keeps_combining_marks_with_their_base():
    assert found("ควย\u0e4c ดี") == [("ควย", "ควย\u0e4c")]
    assert found("ควยยังไง") == [("ควย", "ควย")]


@seeded
@given(chat)
def test_respelling_never_moves_a_character(text):
    assert len(Batch([text]).respelled().texts[0]) == len(text)


@seeded
@given(st.lists(chat, max_size=6))
def test_hits_do_not_depend_on_the_batch(texts):
    together = [(hit.message, hit.start, hit.end, hit.entry) for hit in LEXICON.find(Batch(texts))]
    assert together == [
        (message, hit.start, hit.end, hit.entry)
        for message, text in enumerate(texts)
        for hit in LEXICON.find(Batch([text]))
    ]


@seeded
@given(chat, st.text("1.~!_ \u200b🙂", max_size=4), chat)
def test_a_term_is_found_whatever_surrounds_it(before, junk, after):
    word = f"병{junk}신"
    hits = LEXICON.find(Batch([f"{before} 와 {word} 뭐 {after}"]))
    assert (len(before) + 3, len(word)) in [(hit.start, hit.end - hit.start) for hit in hits]
