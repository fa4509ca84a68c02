"""Every setting, and how flags, CHATSIEVE_* variables and a TOML file fill them in.

`chatsieve check` imports this, so it must stay free of heavy imports.
"""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from chatsieve.errors import ChatsieveError
from chatsieve.policy import SHIPPED_POLICIES, Policy

if TYPE_CHECKING:
    from chatsieve.moderator import Moderator

MIN_RECORD_BYTES = 4096  # the smallest size limit under which every event can be answered

Positive = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0, le=365 * 86400)]
Port = Annotated[int, Meta(ge=0, le=65535)]
EventField = Literal["id", "text", "user_id", "channel_id", "policy", "reply_to", "meta"]
Mechanism = Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"]


class SettingsError(ChatsieveError, ValueError):
    """A setting that cannot be used. The message names it and the fix, never a secret."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} ({variable(name)}): {problem}")


class Secret:
    """A string that no log or traceback prints. Each has a twin setting, NAME_file."""

    def __init__(self, value: str) -> None:
        self._value = value

    def reveal(self) -> str:
        return self._value

    def __repr__(self) -> str:
        return "<secret>"


class Settings(Struct, frozen=True, kw_only=True):
    """Field NAME is the flag --NAME, the variable CHATSIEVE_NAME and the TOML key NAME."""

    # Moderation
    bundles: tuple[str, ...] = ()
    lexicons: tuple[str, ...] = ()
    policies: dict[str, Policy] = {}
    default_policy: str = "default"
    topic_policies: dict[str, str] = {}
    fields: dict[EventField, str] = {}
    max_text_length: Positive = 10_000

    # Kafka connections
    kafka_brokers: tuple[str, ...] = ("127.0.0.1:9092",)
    kafka_tls: bool = False
    kafka_ca_file: str | None = None
    kafka_cert_file: str | None = None
    kafka_key_file: str | None = None
    kafka_key_password: Secret | None = None
    kafka_sasl_mechanism: Mechanism | None = None
    kafka_username: str | None = None
    kafka_password: Secret | None = None
    kafka_token_provider: str | None = None

    # Topics, before the prefix
    topic_prefix: str = ""
    chat_topics: tuple[str, ...] = ("chat.events",)
    comment_topics: tuple[str, ...] = ("comment.events",)
    reply_topics: tuple[str, ...] = ()
    decisions_topic: str = "moderation.decisions"
    escalations_topic: str = "moderation.escalations"
    dead_letters_topic: str = "moderation.dead-letters"
    reviews_topic: str = "moderation.reviews"
    corrections_topic: str = "moderation.corrections"
    offenders_topic: str = "moderation.offenders"
    rules_topic: str = "moderation.rules"
    rulings_topic: str = "moderation.rulings"
    cases_topic: str = "moderation.desk.cases"
    strikes_topic: str = "moderation.desk.strikes"
    create_topics: bool = True
    topic_partitions: Positive = 12
    topic_replication: Positive | None = None
    topic_retention_hours: Positive = 168

    # The worker
    kafka_group: str | None = None
    delivery: Literal["at-least-once", "exactly-once"] = "at-least-once"
    kafka_session_timeout: Seconds = 10
    kafka_compression: Literal["gzip", "snappy", "lz4", "zstd"] | None = None
    max_record_bytes: Annotated[int, Meta(ge=MIN_RECORD_BYTES)] = 1_000_000
    max_event_age: Seconds | None = None

    # The verdict cache
    cache_entries: Annotated[int, Meta(ge=0)] = 100_000
    redis_url: Secret | None = None
    redis_password: Secret | None = None
    redis_ca_file: str | None = None
    redis_cluster: bool = False
    redis_timeout: Seconds = 0.05
    redis_ttl: Positive = 86_400

    # The desk
    queue_size: Positive = 10_000
    queue_size_per_user: Positive = 50
    queue_expiry: Seconds = 72 * 3600
    offender_count: Annotated[int, Meta(ge=1, le=50)] = 3
    offender_window: Seconds = 3600

    # HTTP and logs
    tokens: Secret | None = None
    http_host: str = "127.0.0.1"
    http_port: Port = 8080
    http_share: Annotated[float, Meta(gt=0, le=1)] = 0.25
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["json", "text"] = "json"

    @property
    def group(self) -> str:
        return self.kafka_group or f"{self.topic_prefix}chatsieve"

    def topic(self, name: str) -> str:
        """The name on the broker, as in `settings.topic(settings.rules_topic)`."""
        return self.topic_prefix + name

    def moderator(self) -> "Moderator":
        from chatsieve.moderator import Moderator

        bundles, lexicons = map(Path, self.bundles), map(Path, self.lexicons)
        return Moderator(bundles, lexicons, self.policies, self.cache_entries)


TYPES: dict[str, Any] = dict(Settings.__annotations__)
SECRETS = tuple(name for name, kind in TYPES.items() if Secret in get_args(kind))
NAMES = (*TYPES, *(f"{name}_file" for name in SECRETS))


def variable(name: str) -> str:
    return f"CHATSIEVE_{name.upper()}"


def load_settings(
    flags: Mapping[str, object] | None = None,
    config: str | Path | None = None,
    environ: Mapping[str, str] = os.environ,
) -> Settings:
    """Flags beat variables, which beat the TOML file `config` (default: $CHATSIEVE_CONFIG).

    A flag that is None or () and an empty variable count as not given.
    """
    config = config or environ.get(variable("config"))
    values: dict[str, Any] = {}
    for layer in (
        _read_toml(Path(config)) if config else {},
        {name: environ[variable(name)] for name in NAMES if environ.get(variable(name))},
        {name: value for name, value in (flags or {}).items() if value not in (None, ())},
    ):
        values |= {name: _convert(name, value) for name, value in _with_secrets(layer).items()}
    settings = Settings(**values)
    _check(settings)
    return settings


def unknown_variables(environ: Mapping[str, str] = os.environ) -> list[str]:
    """Not an error, since container platforms make up such names, but often a typing slip."""
    known = {variable(name) for name in (*NAMES, "config")}
    return sorted(name for name in environ if name.startswith("CHATSIEVE_") and name not in known)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError("config", f"cannot read {path} as TOML: {error}") from None


def _with_secrets(layer: Mapping[str, object]) -> dict[str, object]:
    values = dict(layer)
    for name in SECRETS:
        if (path := values.pop(f"{name}_file", None)) is None:
            continue
        if name in values:
            raise SettingsError(name, f"set either this or {name}_file, not both")
        try:
            values[name] = Path(str(path)).read_text("utf-8").rstrip("\r\n")
        except (OSError, UnicodeError):
            raise SettingsError(f"{name}_file", f"{path} is not a readable text file") from None
    return values


def _convert(name: str, value: Any) -> Any:
    if name not in TYPES:
        raise SettingsError(name, f"no such setting{_hint(name, NAMES)}")
    kind = TYPES[name]
    try:
        if isinstance(value, str):
            value = _parse(value, kind)
        if name == "policies":
            tables = msgspec.convert(value, dict[str, dict[str, Any]])
            return {policy: _policy(policy, table) for policy, table in tables.items()}
        return msgspec.convert(value, kind, strict=False, dec_hook=_secret)
    except SettingsError:
        raise
    except ValueError as error:
        choices = _choices(kind)
        raise SettingsError(name, f"use one of {choices}" if choices else str(error)) from None


def _parse(text: str, kind: Any) -> object:
    """In a flag or a variable, a list is `a,b` and a table is `a=b,c=d` or JSON."""
    items = [item.strip() for item in text.split(",") if item.strip()]
    if get_origin(kind) is tuple:
        return items
    if get_origin(kind) is not dict:
        return text
    if text.lstrip().startswith("{"):
        return msgspec.json.decode(text)
    if not all("=" in item for item in items):
        raise ValueError("write NAME=VALUE,NAME=VALUE or a JSON object")
    return dict(item.split("=", 1) for item in items)


def _policy(name: str, table: Mapping[str, Any]) -> Policy:
    """A table that has a shipped policy's name changes only the keys that it sets."""
    base = asdict(SHIPPED_POLICIES.get(name, Policy()))
    try:
        if unknown := table.keys() - base.keys():
            raise ValueError(f"there is no key {min(unknown)!r}: use {', '.join(base)}")
        policy = msgspec.convert({**base, **table}, Policy)
    except ValueError as error:
        raise SettingsError("policies", f"{name}: {error}") from None
    return replace(policy, actions={**base["actions"], **policy.actions})


def _secret(_kind: type, value: object) -> Secret:
    if not isinstance(value, str):
        raise TypeError("Expected `str`")
    return Secret(value)


def _choices(kind: Any) -> str:
    if kind is bool:
        return "true, false"
    if get_origin(kind) is Literal:
        return ", ".join(get_args(kind))
    return "".join(_choices(part) for part in get_args(kind))


def _hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), 1)
    return f"; did you mean {close[0]}?" if close else ""


def _check(settings: Settings) -> None:
    known = {**SHIPPED_POLICIES, **settings.policies}
    for name, chosen in (
        ("default_policy", [settings.default_policy]),
        ("topic_policies", list(settings.topic_policies.values())),
    ):
        if unknown := set(chosen) - known.keys():
            raise SettingsError(name, f"no policy {min(unknown)!r}: use {', '.join(known)}")
    names = [settings.fields.get(field, field) for field in get_args(EventField)]
    if len(set(names)) < len(names) or any(re.search(r'["\\\x00-\x1f]', name) for name in names):
        raise SettingsError("fields", "give each field its own name, without quotes or backslashes")
