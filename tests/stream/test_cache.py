"""The verdict cache, on real Redis."""

import asyncio

import pytest
from tests.servers import Redis

from chatsieve import Moderator
from chatsieve.settings import SettingsError, load_settings
from chatsieve.stream.cache import answer, open_redis
from chatsieve.stream.redis_cache import KEY_PREFIX

TEXTS = [f"시발 {'가나' * n}" for n in range(40)]
FORGETFUL = Moderator(cache_entries=0)


def inferred(*batches, **settings):
    """The texts that a new worker has to ask the model about, for each batch."""

    async def ask(redis, texts):
        asked, infer = [], Moderator.infer

        def spy(moderator, questions):
            asked.extend(question.text for question in questions)
            infer(moderator, questions)

        scan = FORGETFUL.scan(texts)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Moderator, "infer", spy)
            await answer(FORGETFUL, scan.unanswered(), redis)
        assert FORGETFUL.decide(scan) == FORGETFUL.moderate(texts)
        return asked

    async def run():
        async with open_redis(load_settings({"redis_timeout": 30} | settings, environ={})) as redis:
            return [await ask(redis, texts) for texts in batches]

    return asyncio.run(run())


def test_the_model_sees_only_what_redis_lacks(redis_server):
    assert inferred(TEXTS[:2] * 3, redis_url=redis_server.url) == [TEXTS[:2]]
    assert inferred(TEXTS[:3], redis_url=redis_server.url) == [TEXTS[2:3]]


def test_a_corrupt_entry_is_a_miss_and_is_mended(redis_server):
    inferred(TEXTS, redis_url=redis_server.url)
    keys = map(FORGETFUL.cache_key, FORGETFUL.scan(TEXTS).questions)
    store, names = redis_server.client(), [KEY_PREFIX + key for key in keys]
    store.setrange(names[0], 0, b"X")
    store.set(names[1], b"")
    store.set(names[2], store.get(names[9]))
    store.delete(names[3])
    store.lpush(names[3], "a list")
    assert inferred(TEXTS, redis_url=redis_server.url) == [TEXTS[:4]]
    assert inferred(TEXTS, redis_url=redis_server.url) == [[]]


def test_a_cluster_shares_verdicts_across_its_nodes(redis_cluster):
    settings = {"redis_url": redis_cluster.url, "redis_cluster": True}
    assert inferred(TEXTS, **settings) + inferred(TEXTS, **settings) == [TEXTS, []]
    assert all(node.client().dbsize() for node in redis_cluster.nodes)


def test_tls_and_a_password_work_and_wrong_ones_are_only_misses(tmp_path, certificates, capsys):
    with Redis(tmp_path, password="hunter2", certificates=certificates) as server:
        right = {
            "redis_url": f"rediss://127.0.0.1:{server.port}",
            "redis_password": "hunter2",
            "redis_ca_file": str(certificates.ca),
        }
        assert inferred(TEXTS, **right) + inferred(TEXTS, **right) == [TEXTS, []]
        assert inferred(TEXTS, **right | {"redis_password": "hunter3"}) == [TEXTS]
        assert inferred(TEXTS, **right | {"redis_ca_file": str(certificates.other_ca)}) == [TEXTS]
    assert "hunter" not in "".join(capsys.readouterr())


def test_a_redis_that_is_down_at_start_is_only_misses(redis_server):
    redis_server.kill()
    assert inferred(TEXTS, redis_url=redis_server.url) == [TEXTS]


def test_a_malformed_url_is_refused_without_being_shown():
    with pytest.raises(SettingsError, match=r"^redis_url ") as refusal:
        inferred(redis_url="redis://:hunter2@127.0.0.1:port")
    assert "hunter2" not in str(refusal.value)
