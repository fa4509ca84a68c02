import pytest

from chatsieve import Moderator, Policy
from chatsieve.deciding import decide
from chatsieve.lexicon import Entry, Hit
from chatsieve.model.committee import Question
from chatsieve.policy import SHIPPED_POLICIES, PolicyError


def ruled(category="profanity", tier="contextual", percent=90, score=10, policy="default"):
    hit = Hit(0, 1, 3, Entry("나다", tier, category), 0, 0)
    verdict = round(score * 10).to_bytes(2, "little") + bytes([percent])
    result = decide("가나다", Question("가나다", 0, [hit], verdict), SHIPPED_POLICIES[policy])
    return result.action, result.text, result.reasons


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"percent": 49}, ("allow", "가나다", [])),
        ({"score": 39.9}, ("mask", "가**", ["profanity"])),
        ({"score": 40}, ("mask", "가**", ["profanity", "borderline"])),
        ({"score": 72}, ("escalate", "가**", ["profanity", "offensive"])),
        ({"score": 72, "percent": 0}, ("escalate", "가나다", ["offensive"])),
        ({"category": "threat", "tier": "watch"}, ("escalate", "가나다", ["threat"])),
        ({"category": "self-harm", "tier": "watch"}, ("escalate", "가나다", ["self-harm"])),
        ({"policy": "relaxed"}, ("allow", "가나다", [])),
        ({"policy": "relaxed", "category": "slur"}, ("mask", "가**", ["slur"])),
        ({"policy": "strict", "percent": 35}, ("mask", "가**", ["profanity"])),
        ({"policy": "strict", "category": "sexual"}, ("escalate", "가**", ["sexual"])),
    ],
)
def test_a_policy_turns_a_verdict_into_an_action(given, expected):
    assert ruled(**given) == expected


def test_each_message_may_name_its_policy():
    moderator = Moderator(policies={"hearts": Policy(mask="♥", escalate_from=101)})
    results = moderator.moderate(["아 씨발 렉"] * 3, ["default", "relaxed", "hearts"])
    assert [result.text for result in results] == ["아 ** 렉", "아 씨발 렉", "아 ♥♥ 렉"]


def test_an_unknown_policy_is_the_strictest_and_says_so():
    moderator = Moderator(policies={"harsh": Policy(actions={"profanity": "escalate"})})
    swearing, greeting = moderator.moderate(["아 씨발 렉", "안녕"], "relaxd")
    assert (swearing.action, swearing.reasons[-1]) == ("escalate", "unknown_policy")
    assert (greeting.action, greeting.reasons) == ("allow", ["unknown_policy"])


@pytest.mark.parametrize(
    "settings",
    [{"escalate_from": 30}, {"confirm_from": 2}, {"mask": "**"}, {"actions": {"rude": "mask"}},
     {"actions": {"slur": "ban"}}],
)  # fmt: skip
def test_a_bad_policy_is_refused(settings):
    with pytest.raises(PolicyError):
        Policy(**settings)


@pytest.mark.parametrize(
    "text",
    [
        "여자 유저도 환영합니다", "남자 캐릭터가 더 멋있어요", "저는 전라도 광주 살아요",
        "경상도 사투리 귀엽다", "중국인 친구가 길드에 들어왔어", "일본 사람이랑 파티했어요",
        "우리 길마는 무슬림이야", "교회 다녀와서 접속할게요", "제 친구는 게이예요",
        "트랜스젠더 캐릭터도 나온대", "장애인 접근성 옵션이 좋네요", "조선족 동료가 추천해줬어요",
        "เพื่อนผมเป็นคนพม่า", "พี่เขาเป็นมุสลิมครับ", "หัวกิลเป็นเกย์ ใจดีมาก", "ผู้หญิงเล่นเกมนี้เยอะนะ",
    ],
)  # fmt: skip
def test_naming_a_group_is_not_abuse(moderator, text):
    assert moderator.moderate([text])[0].action == "allow"


@pytest.mark.parametrize("text", ["얼굴 못생겼어", "갈비뼈 순서 뒤집히고 싶어?"])
def test_abuse_without_a_swear_word_gets_a_high_score(moderator, text):
    (result,) = moderator.moderate([text])
    assert result.action == "escalate" or "borderline" in result.reasons
