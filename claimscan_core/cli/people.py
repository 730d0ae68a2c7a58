"""Commands for accounts and for the API's tokens."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from claimscan_core.cli.terminal import say

if TYPE_CHECKING:
    from claimscan_core.desk.workspace import Workspace

users = typer.Typer(help="Accounts. The first one turns sign-in on.", no_args_is_help=True)
tokens = typer.Typer(help="Tokens for the JSON API.", no_args_is_help=True)


class RoleName(StrEnum):
    """The desk's roles, named here so that `--help` need not load the database's libraries."""

    REVIEWER = "reviewer"
    LEAD = "lead"


def _workspace(create: bool = False) -> "Workspace":
    from claimscan_core.desk.workspace import Workspace

    return Workspace(create=create)


def _ask_password() -> str:
    """Read a password from the terminal or a pipe. Other users could read a flag in the list of processes."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@users.command("add")
def add_user(
    name: str, role: Annotated[RoleName | None, typer.Option(help="Default: lead for the first, else reviewer.")] = None
) -> None:
    """Make an account. Its password is asked for, or read from standard input."""
    from claimscan_core.desk.people import accounts
    from claimscan_core.desk.workspace import Role

    given = accounts.add(workspace := _workspace(create=True), name, _ask_password(), Role(role) if role else None)
    say(f"{name} can now sign in, as a {given}.")
    if names := accounts.unclaimed(workspace):
        say(
            f"Earlier reviews are under {', '.join(map(repr, names))}. `claimscan users give` hands them to an account."
        )


@users.command("list")
def list_users() -> None:
    """Print each account's name, role and state."""
    from claimscan_core.desk.people import accounts

    for account in accounts.everyone(_workspace()):
        print(account.name, account.role, "enabled" if account.enabled else "disabled", sep="\t")


@users.command("change")
def change_user(
    name: str,
    role: RoleName | None = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable")] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new one.")] = False,
    sign_out: Annotated[bool, typer.Option("--sign-out", help="End their sign-ins in every browser.")] = False,
) -> None:
    """Change an account."""
    from claimscan_core.desk.people import accounts
    from claimscan_core.desk.workspace import Role

    accounts.change(
        workspace := _workspace(), name, Role(role) if role else None, enabled, _ask_password() if password else None
    )
    if sign_out:
        accounts.sign_out_everywhere(workspace, name)


@users.command()
def give(old_name: str, name: str) -> None:
    """Hand the reviews that were saved under OLD_NAME, before there were accounts, to an account."""
    from claimscan_core.desk.people import accounts

    say(f"Reviews given to {name}: {accounts.give_reviews(_workspace(), old_name, name):,}.")


@tokens.command("add")
def add_token(
    label: str, user: Annotated[str | None, typer.Option(help="Act as this account. Default: as a lead.")] = None
) -> None:
    """Make a token and print it, this once."""
    from claimscan_core.desk.people import auth

    print(auth.add_token(_workspace(create=True), label, user))


@tokens.command("list")
def list_tokens() -> None:
    """Print each token's number, label, account and date."""
    from claimscan_core.desk.people import auth

    for token in auth.tokens(_workspace()):
        print(token.id, token.label, token.owner or "-", token.created_at.date(), sep="\t")


@tokens.command()
def revoke(number: Annotated[int, typer.Argument(min=1, max=2**31 - 1)]) -> None:
    """Make a token useless at once."""
    from claimscan_core.desk.people import auth

    auth.revoke_token(_workspace(), number)
