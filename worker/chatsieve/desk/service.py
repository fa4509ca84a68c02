"""The desk as a process: its Faust app, and the web server and live rules around it."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from typing import Any

from aiohttp import web
from aiokafka.errors import KafkaConnectionError, KafkaError

from chatsieve.desk.agents import Agents
from chatsieve.desk.app import App
from chatsieve.desk.probes import probe_routes
from chatsieve.desk.routes import Api
from chatsieve.errors import ChatsieveError
from chatsieve.rules.editor import Editor
from chatsieve.rules.live import LiveRules
from chatsieve.settings import TYPES, Settings
from chatsieve.stream.connection import Kafka
from chatsieve.stream.logs import log
from chatsieve.stream.process import MainService
from chatsieve.stream.topics import ensure_topics
from chatsieve.stream.web import listening

_RETRY_SECONDS = 2
_DRAIN_SECONDS = 5


class Desk(MainService):
    """Starts before the app, and holds it back until Kafka answers and the topics exist."""

    def __init__(self, settings: Settings, kafka: Kafka, app: App, **options: Any) -> None:
        super().__init__(**options)
        self.settings = settings
        self._kafka, self._app = kafka, app
        self._cleanup = AsyncExitStack()
        self.rules = LiveRules(kafka, settings.moderator())

    @property
    def ready(self) -> bool:
        return self.agents.active and not self.failure and not self._app.should_stop

    async def on_start(self) -> None:
        try:
            await self._prepare()
        except ChatsieveError as error:
            self.fail(error)
            await self._stopping

    async def _prepare(self) -> None:
        settings, cleanup = self.settings, self._cleanup
        self._producer = self._kafka.producer()
        cleanup.push_async_callback(self._briefly, self._producer.stop)
        cleanup.push_async_callback(self._briefly, self.rules.close)
        self.editor = Editor(self.rules, self._producer)
        self.agents = Agents(self._app, self._kafka, self._producer, self.fail)
        self._app.on_before_shutdown.connect(self._save, weak=False)

        server = web.Application()
        server.add_routes([*probe_routes(self), *Api(self).routes()])
        await cleanup.enter_async_context(listening(server, settings.http_host, settings.http_port))
        while not self.should_stop and not await self._connect():
            await self.sleep(_RETRY_SECONDS)

    async def on_stop(self) -> None:
        await self._cleanup.aclose()

    async def _connect(self) -> bool:
        settings = self.settings
        names = [name for name in TYPES if name.endswith("_topic") and name != "decisions_topic"]
        try:
            await ensure_topics(self._kafka, [settings.topic(getattr(settings, n)) for n in names])
            await self.rules.start()
            await self._producer.start()
        except KafkaError as error:
            if isinstance(error, KafkaConnectionError):
                await self._kafka.check_login()
            log.error("not serving", problem=str(error))
            return False
        return True

    async def _save(self, *_: Any, **__: Any) -> None:
        if self.agents.active:
            await self._briefly(self.agents.checkpoint.save)

    async def _briefly(self, step: Any) -> None:
        """While stopping: what is not saved now is read again at the next start."""
        with suppress(KafkaError, TimeoutError):
            await asyncio.wait_for(step(), _DRAIN_SECONDS)


def run(settings: Settings) -> None:
    # Faust's warnings quote records. It logs for our subclasses under their modules' names.
    for name in ("faust", "mode", __package__):
        logging.getLogger(name).setLevel(logging.ERROR)
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    kafka = Kafka(settings)
    app = App(kafka, loop)
    try:
        Desk(settings, kafka, app, loop=loop).serve(app)
    except KafkaError as error:
        raise ChatsieveError(f"the desk stopped, and will resume where it was: {error!r}") from None
