"""Signing in, and the API's tokens. Only a digest of each secret is stored."""

import hashlib
import secrets
from datetime import timedelta
from functools import cache
from typing import Literal

from claimscan_core.desk.people import accounts
from claimscan_core.desk.workspace import Role, User, Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.people import accounts as stored
from claimscan_core.store.reviews import holds
from claimscan_core.store.tables import now
from claimscan_core.text.cleaning import clean, storable

COOKIE = "claimscan"
SIGN_IN_LASTS = timedelta(days=14)
MAX_ATTEMPTS, ATTEMPT_MINUTES = 5, 5
_MANAGE = "manage tokens"


class SignedOutError(ClaimScanError):
    """The request has no valid sign-in or token."""


class ThrottledError(ClaimScanError):
    """There have been too many wrong passwords for one name."""


def _digest(secret: str) -> bytes:
    """Hash a secret for storing. It is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(storable(secret).encode()).digest()


@cache
def _decoy() -> str:
    """Return a hash to check when a name has no account, so that the refusal takes just as long."""
    return accounts.hash_password(secrets.token_urlsafe())


def _prove(workspace: Workspace, name: str, password: str) -> str:
    """Check a password, and return the account's name as it is stored."""
    name = clean(name)[: accounts.MAX_NAME]
    with workspace.database.write() as connection:
        account = stored.find(connection, name)
        key = (account.name if account else name).lower()
        if stored.attempts_since(connection, key, now() - timedelta(minutes=ATTEMPT_MINUTES)) >= MAX_ATTEMPTS:
            raise ThrottledError(f"There have been too many attempts. Wait {ATTEMPT_MINUTES} minutes.")
        stored.note_attempt(connection, key)
    matches = accounts.is_password(account.password_hash if account else _decoy(), password)
    if not (account and account.enabled and matches):
        raise SignedOutError("That name and password do not match. Try again, or ask your lead for a new password.")
    with workspace.database.write() as connection:
        stored.forgive(connection, key)
    return account.name


def sign_in(workspace: Workspace, name: str, password: str) -> str:
    """Check a name and a password, and return the secret for the browser's cookie."""
    owner, secret = _prove(workspace, name, password), secrets.token_urlsafe()
    with workspace.database.write() as connection:
        stored.add_token(
            connection, digest=_digest(secret), kind="browser", owner=owner, expires_at=now() + SIGN_IN_LASTS
        )
    return secret


def sign_out(workspace: Workspace, secret: str) -> None:
    """End one browser's sign-in, and give back the posts in the person's queue."""
    with workspace.database.write() as connection:
        if (token := stored.find_token(connection, "browser", _digest(secret))) and token.owner:
            stored.revoke(connection, id=token.id)
            holds.release(connection, token.owner)


def change_own_password(workspace: Workspace, old: str, new: str) -> None:
    """Change the password of whoever is signed in, if they know the present one."""
    accounts.change(workspace.acting_as(None), _prove(workspace, workspace.reviewer, old), password=new)


def admit(workspace: Workspace, kind: Literal["browser", "api"], secret: str | None) -> Workspace:
    """Return the workspace as the holder of a secret may use it. Until there are accounts, a browser needs none."""
    with workspace.database.read() as connection:
        token = stored.find_token(connection, kind, _digest(secret)) if secret else None
    if token:
        return workspace.acting_as(User(token.owner, Role(token.role)) if token.owner and token.role else None)
    if kind == "api":
        raise SignedOutError("Send a token as `Authorization: Bearer TOKEN`. `claimscan tokens add` makes one.")
    if accounts.exist(workspace):
        raise SignedOutError("You are signed out.")
    return workspace


def add_token(workspace: Workspace, label: str, owner: str | None) -> str:
    """Make a token with its owner's rights, or without an owner a lead's, and return it this once."""
    workspace.require_lead(_MANAGE)
    if not (label := clean(label)):
        raise ClaimScanError("Give the token a label that says what it is for.")
    secret = f"cs_{secrets.token_urlsafe()}"
    with workspace.database.write() as connection:
        owner = accounts.named(connection, owner).name if owner else None
        stored.add_token(connection, digest=_digest(secret), kind="api", owner=owner, label=label)
    return secret


def tokens(workspace: Workspace) -> list[stored.Token]:
    """Return the API's tokens, without their secrets."""
    workspace.require_lead(_MANAGE)
    with workspace.database.read() as connection:
        return stored.list_tokens(connection, "api")


def revoke_token(workspace: Workspace, token_id: int) -> None:
    """Make a token useless at once."""
    workspace.require_lead(_MANAGE)
    with workspace.database.write() as connection:
        if not stored.revoke(connection, kind="api", id=token_id):
            raise ClaimScanError(f"There is no token {token_id}. `claimscan tokens list` shows them.")
