import json
import select
import subprocess
import sys

import pytest

from chatsieve import Moderator


def decisions(done):
    return [json.loads(line) for line in done.out.splitlines()]


def test_every_line_gets_the_librarys_result_in_order(run, write):
    texts = [
        f"{text} {n}" for n in range(4000) for text in ("처음부터 시발 뭐하냐", "안녕", "ไอ้ควาย")
    ]
    got = decisions(run("moderate", write("chat.txt", *texts)))
    expected = Moderator().moderate(texts)
    assert [(it["action"], it["text"]) for it in got] == [(it.action, it.text) for it in expected]
    assert [it["decision_id"] for it in got] == [str(n + 1) for n in range(len(texts))]


def test_an_event_keeps_its_ids_and_meta(run, write):
    event = {"id": 7, "user_id": "u", "meta": {"shard": [2]}}
    (got,) = decisions(run("moderate", write("a.jsonl", json.dumps({"text": "hi", **event}))))
    assert got.items() >= event.items()


def test_an_invalid_record_is_escalated_and_the_next_is_served(run, tmp_path):
    lines = [b"{broken", b'{"id":"a","text":5}', b'{"id":"b","text":"\xc3("}', b'{"text":"hi"}']
    (tmp_path / "a.jsonl").write_bytes(b"\n".join(lines))
    got = decisions(run("moderate", "a.jsonl"))
    assert [(it["id"], it["action"], it["reasons"]) for it in got] == [
        ("1", "escalate", ["invalid_json"]),
        ("a", "escalate", ["invalid_field"]),
        ("b", "escalate", ["invalid_utf8"]),
        ("4", "allow", []),
    ]


@pytest.mark.parametrize("bad", [["not json", "[1]", "null"], ['[{"text": "a"}]']])
def test_an_event_is_served_however_many_bad_records_come_first(run, write, custom, bad):
    *refused, got = decisions(run("moderate", write("log", *bad, '{"text": "goldshop"}'), *custom))
    assert [it["action"] for it in refused] == ["escalate"] * len(bad)
    assert got["text"] == "********"


def test_events_that_name_their_text_otherwise_get_the_flag_for_it(run, write, caplog):
    run("moderate", write("a.jsonl", '{"Message": "hi"}'))
    assert "--fields text=NAME" in caplog.text


def test_columns_are_numbered_from_one(run, write):
    done = run("moderate", write("a.csv", "hi,1", "yo,0", "ok,1"), "--text-column", 0)
    assert (done.status, done.out) == (2, "")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.csv", ["Who;Said", "u-1;goldshop"]),
        ("a.jsonl", ['{"who": "u-1", "said": "goldshop"}']),
    ],
)
def test_a_studios_own_field_names_are_mapped(run, write, custom, name, lines):
    fields = "--fields", "text=said,user_id=who"
    (got,) = decisions(run("moderate", write(name, *lines, encoding="utf-16"), *fields, *custom))
    assert (got["user_id"], got["text"]) == ("u-1", "********")


def test_a_row_may_name_its_policy(run, write):
    got = decisions(run("moderate", write("a.csv", "text,policy", "hi,nonesuch", "hi,")))
    assert [it["reasons"] for it in got] == [["unknown_policy"], []]


def test_a_line_over_the_limit_is_escalated_unread(run, write):
    (got,) = decisions(run("moderate", write("a.txt", "four"), "--max-text-length", 3))
    assert (got["action"], got["text"], got["reasons"]) == ("escalate", "", ["text_too_long"])


def test_rows_before_an_unreadable_one_are_answered(run, write):
    done = run("moderate", write("a.csv", "id,text", "1,hi", "2,oh, no"))
    assert [it["id"] for it in decisions(done)] == ["1"]
    assert done.status == 2
    assert "a.csv:3:" in done.err


@pytest.mark.parametrize(
    ("header", "form"), [("", "{}"), ("", '{{"text": "{}"}}'), ("id,text\n", "1,{}")]
)
def test_a_pipe_is_answered_line_by_line(header, form):
    command = [sys.executable, "-m", "chatsieve", "moderate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(header.encode())
        for text in "hello", "안녕하세요", "สวัสดี":
            process.stdin.write(f"{form.format(text)}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0], "the answer was held back"
            assert json.loads(process.stdout.readline())["text"] == text
    assert process.returncode == 0


def test_a_closed_standard_input_is_named():
    command = ["sh", "-c", '"$0" -m chatsieve moderate <&-', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "chatsieve: standard input: it is closed: name a file, or pipe one in\n"
