"""Settings, each read from an environment variable that starts with CLAIMSCAN_."""

import getpass
from pathlib import Path

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from claimscan_core.errors import ClaimScanError
from claimscan_core.models.bundle.backbone import pinned


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "reviewer"


class Settings(BaseSettings):
    """The settings that come from environment variables. docs/reference.md describes each one."""

    model_config = SettingsConfigDict(env_prefix="CLAIMSCAN_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("claimscan", appauthor=False))
    reviewer: str = Field(default_factory=_login_name)
    device: str = "auto"
    runtime: str = "auto"
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("claimscan", appauthor=False))
    model: str | None = None
    backbone: str | None = None
    embedder: str | None = None
    judge: Path | None = None
    judge_backbone: str | None = None
    multilingual_backbone: str | None = None
    multilingual_embedder: str | None = None
    speech_model: str | None = None
    database_url: str | None = Field(default=None, repr=False)
    private_hosts: str = ""

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @property
    def int8_cache(self) -> Path | None:
        """The folder that int8 models are built in, or None if torch is to do all the work."""
        if self.runtime not in ("auto", "torch"):
            raise ClaimScanError(f"CLAIMSCAN_RUNTIME is {self.runtime!r}. Set it to auto or torch.")
        return self.cache if self.runtime == "auto" else None

    def folder_for(self, backbone: str) -> str | None:
        """The user's own copy of a model from Hugging Face."""
        folder: str | None = getattr(self, pinned(backbone).setting)
        return folder
