"""The worker as a Faust service: it starts sessions until it is told to stop."""

import asyncio
import gc
import sys
from collections.abc import Mapping
from typing import Any

import faust
from aiohttp import web
from aiokafka.errors import KafkaConnectionError, KafkaError

from chatsieve.errors import ChatsieveError
from chatsieve.events import EventReader
from chatsieve.lexicon.ordinary import ordinary_lines
from chatsieve.moderator import Moderator
from chatsieve.rules.live import LiveRules
from chatsieve.settings import Settings
from chatsieve.stream import metrics
from chatsieve.stream.cache import open_redis
from chatsieve.stream.connection import Kafka
from chatsieve.stream.fetch import Fetched
from chatsieve.stream.layout import Layout
from chatsieve.stream.logs import log
from chatsieve.stream.outbox import BatchTooLargeError, Route
from chatsieve.stream.pipeline import Pipeline
from chatsieve.stream.process import DisklessApp, MainService
from chatsieve.stream.replies import Replies
from chatsieve.stream.session import Session
from chatsieve.stream.topics import ensure_topics
from chatsieve.stream.web import listening, routes
from chatsieve.text import Batch

_FIRST_RETRY_SECONDS = 0.25
_LAST_RETRY_SECONDS = 5.0


class Worker(MainService):
    """Waits out any Kafka trouble, unready, and ends only on a bad setting or a bug."""

    mundane_level = "debug"

    def __init__(self, settings: Settings, **options: Any) -> None:
        super().__init__(**options)
        self.settings = settings
        self.kafka = Kafka(settings)
        self.layout = Layout(settings)
        self.reader = EventReader(settings.fields, settings.max_text_length)
        self.rules = LiveRules(self.kafka, settings.moderator())
        self.serving = False  # from the first time that the worker is ready
        self.problem: str | None = "starting"  # why /readyz fails
        self._retry_seconds = _FIRST_RETRY_SECONDS

    @property
    def moderator(self) -> Moderator:
        """Read once a batch, since a live rule may replace it at any time."""
        return self.rules.moderator

    async def on_start(self) -> None:
        self._living = asyncio.create_task(self._live())

    async def on_stop(self) -> None:
        log.info("stopping")
        self.problem = "stopping"
        self._living.cancel()
        await asyncio.wait([self._living])

    async def _before_serving(self) -> None:
        """Runs before each attempt to join the group. A KafkaError leads to another attempt."""
        await ensure_topics(
            self.kafka, [*self.layout.sources, *self.layout.outputs, self.rules.topic]
        )
        await self.rules.start()

    async def _live(self) -> None:
        settings = self.settings
        try:
            app = web.Application()
            app.add_routes(routes(self))
            async with (
                listening(app, settings.http_host, settings.http_port),
                open_redis(settings) as redis,
                self.rules,
            ):
                self._pipeline = Pipeline(self.layout, self.reader, redis, settings.max_event_age)
                while not self.should_stop:
                    await self._attempt()
        except Exception as error:
            self.fail(error)

    async def _attempt(self) -> None:
        try:
            await self._before_serving()
            again = self.problem != "starting"
            await Session(
                self.kafka, self.layout, self._process, self._report, after_error=again
            ).run()
        except (KafkaError, BatchTooLargeError, ChatsieveError, OSError) as error:
            if not self.serving:  # later on, these may be the broker's passing mistakes
                if isinstance(error, ChatsieveError):
                    raise
                if isinstance(error, KafkaConnectionError):
                    await self.kafka.check_login()
            if isinstance(error, BatchTooLargeError):
                self.layout.refused(error.topic, error.size)
            metrics.KAFKA_ERRORS.labels(type(error).__name__).inc()
            self._report(", ".join([str(error) or repr(error), *getattr(error, "__notes__", ())]))
            await asyncio.sleep(self._retry_seconds)
            self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)

    async def _process(self, fetched: Fetched, routes: Mapping[str, Route]) -> Replies:
        return await self._pipeline.process(self.moderator, fetched, routes)

    def _report(self, problem: str | None) -> None:
        if problem == self.problem or self.should_stop:
            return
        self.problem = problem
        if problem:
            log.error("not serving", problem=problem)
        else:
            log.info("serving", group=self.settings.group, version=self.moderator.version)
            if not self.serving:
                gc.freeze()  # or collecting what start-up made would hold some event for 20 ms
            self.serving, self._retry_seconds = True, _FIRST_RETRY_SECONDS


class _App(DisklessApp):
    """Lends the service Faust's lifecycle. Its agents would cost 90 times as much an event."""

    mundane_level = "debug"

    class BootStrategy(faust.app.BootStrategy):
        enable_kafka = False
        enable_web = False


def run(settings: Settings, loop: asyncio.AbstractEventLoop) -> None:
    asyncio.set_event_loop(loop)
    worker = Worker(settings, loop=loop)
    app = _App(settings.group, web_enabled=False, loop=loop)
    Batch(ordinary_lines())  # a character's first sight is slow, and should delay no event
    # A batch makes thousands of short-lived objects and no cycles: collecting it is wasted time.
    gc.set_threshold(50_000)
    # While a thread builds new rules, each socket or numpy call waits this long to get back in.
    sys.setswitchinterval(0.0001)
    worker.serve(app)
