from datetime import date
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, HttpUrl, IPvAnyNetwork, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from counterfoil.base.errors import Invalid

_PRIVATE_NETWORKS = ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7")


class Settings(BaseSettings):
    """What belongs to the installation, not to a bank. Each field is a `COUNTERFOIL_` variable."""

    model_config = SettingsConfigDict(env_prefix="COUNTERFOIL_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("counterfoil"))
    cache: Path = Field(default_factory=lambda: user_cache_path("counterfoil"))
    database_url: str | None = Field(default=None, repr=False)
    secret_key: SecretStr | None = None
    previous_secret_key: SecretStr | None = None

    models_dir: Path | None = None
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    multilingual_embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"

    extensions: str = ""
    """Python modules whose skills and tools are added, with commas between them."""
    smtp_url: str | None = Field(default=None, repr=False)

    valkey_url: str | None = Field(default=None, repr=False)
    rate_per_user: int = Field(default=300, gt=0)
    rate_per_address: int = Field(default=600, gt=0)
    rate_per_bank: int = Field(default=60_000, gt=0)
    """These three count requests a minute."""
    requests_at_once: int = Field(default=256, gt=0)
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode] = tuple(map(ip_network, _PRIVATE_NETWORKS))
    turn_timeout: float | None = Field(default=None, gt=0, le=900)
    drain_seconds: int = Field(default=0, ge=0, le=300)

    log_level: Literal["info", "warning", "error"] | None = None
    metrics_token: SecretStr | None = None
    otlp_url: HttpUrl | None = Field(default=None, repr=False)

    today: date | None = None
    rate_limit: Literal["on", "off"] = "on"
    trial: Literal["on", "off"] = "off"

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _split(cls, given: object) -> object:
        return given.replace(",", " ").split() if isinstance(given, str) else given

    @classmethod
    def from_environment(cls, **overrides: Any) -> "Settings":
        try:
            return cls(**overrides)
        except ValidationError as error:
            faults = (f"COUNTERFOIL_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
            raise Invalid("\n".join(faults)) from None

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / 'counterfoil.db'}"

    @property
    def trial_switches(self) -> list[str]:
        """A warning for each switch that must not stay on in a live installation."""
        warnings = []
        if self.today:
            warnings.append(f"The date is pinned to {self.today}, which is only for trials. Unset COUNTERFOIL_TODAY.")
        if self.rate_limit == "off":
            warnings.append("Request limits are off, which is only for trials. Unset COUNTERFOIL_RATE_LIMIT.")
        if self.trial == "on":
            warnings.append("An evaluation may drive this server, which is only for trials. Unset COUNTERFOIL_TRIAL.")
        return warnings
