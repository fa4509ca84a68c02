"""The desk's guarantees, on a real broker."""

from confluent_kafka.admin import AlterConfigOpType, ConfigEntry, ConfigResource
from tests.desk.helpers import QUICK, call, escalation, queue_of, review
from tests.schemas import validator
from tests.servers import free_port


def test_a_refused_changelog_write_stops_the_desk_and_loses_nothing(chatsieve, client):
    small = {"cleanup.policy": "compact", "max.message.bytes": "2000"}
    client.create("moderation.desk.cases", partitions=1, config=small)
    desk = chatsieve.start("desk", **QUICK)
    client.send("moderation.escalations", [escalation(1, text="가" * 3000)], key="u")
    assert (desk.wait(), "MessageSizeTooLargeError" in desk.output) == (2, True)

    limit = ConfigEntry("max.message.bytes", None, incremental_operation=AlterConfigOpType.DELETE)
    name = client.prefix + "moderation.desk.cases"
    topic = ConfigResource("topic", name, incremental_configs=[limit])
    client.admin.incremental_alter_configs([topic])[topic].result()
    assert queue_of(desk.start().ready(), 1)["users"][0]["user_id"] == "u-1"


def test_bad_records_are_set_aside_and_cases_expire_over_tls_and_sasl(chatsieve, client, kafka):
    desk = chatsieve.start(
        "desk",
        **QUICK,
        queue_expiry=3,
        kafka_brokers=kafka.sasl_brokers,
        kafka_ca_file=kafka.certificates.ca,
        kafka_sasl_mechanism="SCRAM-SHA-512",
        kafka_username=kafka.username,
        kafka_password=kafka.password,
    )
    bad = [None, b"\xff", b"{", b'{"x":' + b"[" * 100_000, escalation(1, schema=2), b"x" * 990_000]
    huge = escalation(2, meta="m" * 900_000)
    client.send("moderation.escalations", [*bad, huge], key="u")
    client.send("moderation.reviews", [review(2, "maybe"), {"decision_id": "x"}], key="r")

    letters = client.read("moderation.dead-letters", len(bad) + 2)
    notes = [{name: value.decode() for name, value in it.headers.items()} for it in letters]
    for note in notes:
        validator("dead-letter").validate(note)
    causes = sorted(note["chatsieve.cause"] for note in notes)
    assert causes == ["invalid_escalation"] * len(bad) + ["invalid_review"] * 2
    assert b"\xff" in [letter.value for letter in letters]

    desk.wait_until(lambda: 'dropped_total{cause="expired"} 1' in desk.get("/metrics")[1])
    assert call(desk, "/v1/queue") == (200, {"open": 0, "users": []})
    assert desk.stop() == 0
    assert "\x1b" not in desk.output


def test_without_tokens_only_the_probes_answer_and_an_outage_is_waited_out(chatsieve):
    desk = chatsieve.start("desk", kafka_brokers=f"127.0.0.1:{free_port()}")
    desk.wait_for_output("not serving")
    paths = ["/healthz", "/metrics", "/readyz", "/", "/v1/queue", "/v1/rules"]
    assert [desk.get(path)[0] for path in paths] == [200, 200, 503, 404, 404, 404]
    assert desk.stop() == 0


def test_a_bad_setting_ends_the_desk_with_one_line(chatsieve):
    result = chatsieve.run("desk", tokens="no-scopes")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "CHATSIEVE_TOKENS" in line) == (2, True)
