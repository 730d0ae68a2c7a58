from datetime import datetime, timedelta
from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimscan_core.domain.addresses import is_public, may_contact
from claimscan_core.domain.sources import pause_after, wanted_episodes

NOT_PUBLIC = [
    *("127.0.0.1", "127.8.8.8", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:7f00:1::"),
]
PUBLIC = ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]


def test_which_addresses_are_public():
    assert [address for address in (*NOT_PUBLIC, *PUBLIC) if is_public(address)] == PUBLIC


@given(st.ip_addresses(v=4))
def test_an_address_is_judged_alike_inside_an_ipv6_one(address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", str(IPv6Address(0x2002 << 112 | int(address) << 80))]
    assert {is_public(one) for one in wrapped} == {is_public(str(address))}


@pytest.mark.parametrize(
    ("host", "addresses", "allowed"),
    [
        ("news.example", PUBLIC, True),
        ("news.example", [*PUBLIC, "10.1.2.3"], False),
        ("WIRE.example.", ["10.1.2.3"], True),
        ("::1", ["::1"], True),
        ("sub.wire.example", ["10.1.2.3"], False),
        ("other.example", ["::1"], False),
    ],
)
def test_only_a_listed_host_may_have_a_private_address(host, addresses, allowed):
    assert may_contact(host, addresses, "Wire.example, [::1]") == allowed


def test_failures_double_the_pause_up_to_a_limit():
    hour = timedelta(hours=1)
    assert [pause_after(hour, failures, 6 * hour) / hour for failures in (0, 1, 2, 3, 4, 9999)] == [1, 1, 2, 4, 6, 6]
    assert pause_after(24 * hour, 5, 6 * hour) == 24 * hour


def test_a_podcast_gives_its_newest_episode_and_later_ones():
    days = [datetime(2025, 3, day) for day in (1, 9, 3, 8)]
    assert wanted_episodes(days, datetime(2025, 4, 1)) == [1]
    assert wanted_episodes([None, *days], datetime(2025, 3, 5)) == [2, 4]
    assert (wanted_episodes([None, None], days[0]), wanted_episodes([], days[0])) == ([0], [])
