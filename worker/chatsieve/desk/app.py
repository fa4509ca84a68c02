"""The Faust app's settings."""

import asyncio
from typing import Any

import faust
from faust.auth import OAuthCredentials

from chatsieve.desk.consumer import Transport
from chatsieve.desk.durable import OneActiveDesk
from chatsieve.desk.recovery import Tables
from chatsieve.stream.connection import Kafka
from chatsieve.stream.process import DisklessApp

_NEVER = 1e9  # seconds


class App(DisklessApp):
    def __init__(self, kafka: Kafka, loop: asyncio.AbstractEventLoop) -> None:
        settings = kafka.settings
        timeout = settings.kafka_session_timeout
        super().__init__(
            f"{settings.group}-desk",
            loop=loop,
            broker=[f"kafka://{broker}" for broker in settings.kafka_brokers],
            broker_client_id="chatsieve",
            broker_credentials=_credentials(kafka),
            broker_session_timeout=timeout,
            broker_heartbeat_interval=min(1, timeout / 3),
            broker_request_timeout=timeout + 60,
            producer_compression_type=settings.kafka_compression,
            PartitionAssignor=OneActiveDesk,
            TableManager=Tables,
            table_standby_replicas=0,
            # A standby polls nothing, and would leave the group for good after this long.
            broker_max_poll_interval=_NEVER,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.transport = Transport(self.conf.broker_consumer, self)


def _credentials(kafka: Kafka) -> Any:
    """Faust sends SASL in the clear unless the TLS context is on the credentials themselves."""
    options, context = kafka.options, kafka.ssl_context
    if provider := options.get("sasl_oauth_token_provider"):
        return OAuthCredentials(oauth_cb=provider, ssl_context=context)
    if mechanism := options.get("sasl_mechanism"):
        username, password = options["sasl_plain_username"], options["sasl_plain_password"]
        return faust.SASLCredentials(
            username=username, password=password, mechanism=mechanism, ssl_context=context
        )
    return faust.SSLCredentials(context) if context else None
