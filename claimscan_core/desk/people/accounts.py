"""Makes and changes accounts. The first one turns sign-in on, for good."""

import threading
from typing import NamedTuple

import regex
from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlalchemy import Connection

from claimscan_core.desk.workspace import Role, Workspace
from claimscan_core.errors import ClaimScanError
from claimscan_core.store.people import accounts
from claimscan_core.store.reviews import holds, reviews
from claimscan_core.text.cleaning import clean, storable

MIN_PASSWORD, MAX_PASSWORD, MAX_NAME = 10, 1000, 64
_MANAGE = "manage people"
_hasher = PasswordHasher()
_hashing = threading.BoundedSemaphore(4)  # Each hash takes 64 MB.


class Account(NamedTuple):
    """An account as a lead sees it, without its password's hash."""

    name: str
    role: Role
    enabled: bool


def hash_password(password: str) -> str:
    """Return a password's argon2id hash, or refuse a password that is too short or too long."""
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise ClaimScanError(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD:,} characters. A few words will do.")
    with _hashing:
        return _hasher.hash(storable(password))


def is_password(password_hash: str, password: str) -> bool:
    """Say whether this is the password that was hashed."""
    try:
        with _hashing:
            return _hasher.verify(password_hash, storable(password))
    except (VerificationError, InvalidHashError):
        return False


def exist(workspace: Workspace) -> bool:
    """Say whether there is any account, in which case people have to sign in."""
    with workspace.database.read() as connection:
        return bool(accounts.everyone(connection))


def everyone(workspace: Workspace) -> list[Account]:
    """Return every account. Only a lead may ask."""
    workspace.require_lead(_MANAGE)
    with workspace.database.read() as connection:
        return [Account(row.name, Role(row.role), row.enabled) for row in accounts.everyone(connection)]


def add(workspace: Workspace, name: str, password: str, role: Role | None = None) -> Role:
    """Make an account, and return its role: by default a lead if it is the first, and otherwise a reviewer."""
    workspace.require_lead(_MANAGE)
    if not regex.fullmatch(rf"\w[\w.@+'’·・ -]{{0,{MAX_NAME - 1}}}", name := clean(name)):
        raise ClaimScanError(
            f"A name starts with a letter or a digit, and holds up to {MAX_NAME} letters, digits, spaces and the signs "
            ". @ + ' and -. Choose another."
        )
    password_hash = hash_password(password)
    with workspace.database.write() as connection:
        if accounts.find(connection, name):
            raise ClaimScanError(f"There is already an account {name!r}. Choose another name.")
        role = role or (Role.REVIEWER if accounts.everyone(connection) else Role.LEAD)
        accounts.add(connection, name=name, role=role, password_hash=password_hash)
        _check_for_a_lead(connection)
    return role


def add_first(workspace: Workspace, name: str, password: str) -> None:
    """Make the account of whoever has worked here alone, with their reviews. Nobody else could reset its password."""
    if exist(workspace):
        raise ClaimScanError("There is an account already. Reload the page to sign in.")
    add(workspace, name, password, Role.LEAD)
    if workspace.reviewer in unclaimed(workspace):
        give_reviews(workspace, workspace.reviewer, name)


def change(
    workspace: Workspace, name: str, role: Role | None = None, enabled: bool | None = None, password: str | None = None
) -> None:
    """Change what is given. A new password, or disabling the account, signs the person out everywhere."""
    workspace.require_lead(_MANAGE)
    given = {"role": role, "enabled": enabled, "password_hash": None if password is None else hash_password(password)}
    with workspace.database.write() as connection:
        name = named(connection, name).name
        if values := {column: value for column, value in given.items() if value is not None}:
            accounts.change(connection, name, **values)
        _check_for_a_lead(connection)
        if password is not None or enabled is False:
            _sign_out(connection, name)
            accounts.forgive(connection, name.lower())


def sign_out_everywhere(workspace: Workspace, name: str) -> None:
    """End a person's sign-ins in every browser."""
    if name != workspace.reviewer:
        workspace.require_lead(_MANAGE)
    with workspace.database.write() as connection:
        _sign_out(connection, named(connection, name).name)


def unclaimed(workspace: Workspace) -> list[str]:
    """Return the names on reviews that belong to no account, such as those from before there were accounts."""
    workspace.require_lead(_MANAGE)
    with workspace.database.read() as connection:
        names = {row.name for row in accounts.everyone(connection)}
        return [name for name in reviews.reviewers(connection) if name not in names]


def strays(workspace: Workspace, names: list[str]) -> list[str]:
    """Return the names that belong to no account. A browser sends what it kept under them as the present user's."""
    with workspace.database.read() as connection:
        taken = {row.name for row in accounts.everyone(connection)}
    return [name for name in names if name not in taken]


def give_reviews(workspace: Workspace, old_name: str, name: str) -> int:
    """Hand the reviews under a name that is no account's to an account, and return how many."""
    if old_name not in (names := unclaimed(workspace)):
        choices = f"Choose from: {', '.join(map(repr, names))}." if names else "Every review has an account."
        raise ClaimScanError(f"No reviews are waiting under {old_name!r}. {choices}")
    with workspace.database.write() as connection:
        return reviews.rename(connection, old_name, named(connection, name).name)


def named(connection: Connection, name: str) -> accounts.StoredUser:
    """Return the account with this name, or refuse if there is none."""
    if not (row := accounts.find(connection, clean(name))):
        raise ClaimScanError(f"There is no account {name!r}. `claimscan users list` shows them.")
    return row


def _sign_out(connection: Connection, name: str) -> None:
    accounts.revoke(connection, kind="browser", owner=name)
    holds.release(connection, name)


def _check_for_a_lead(connection: Connection) -> None:
    if not any(row.enabled and row.role == Role.LEAD for row in accounts.everyone(connection)):
        raise ClaimScanError("The workspace needs at least one lead. Make someone a lead first.")
