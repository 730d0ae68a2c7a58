"""schema.org's ClaimReview: single ones, data feeds, and the answers of Google's Fact Check Tools."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO, NamedTuple

from claimscan_core.formats.reading import Record
from claimscan_core.formats.values import as_text, dig
from claimscan_core.text.types import FactCheck


class Appearance(NamedTuple):
    """Where a claim was made."""

    url: str | None
    title: str | None
    author: str | None
    date: str | None


class Published(NamedTuple):
    """One of the desk's own fact-checks."""

    check: FactCheck
    speaker: str | None
    appearances: list[Appearance]


def unpack(record: Record) -> list[Any] | None:
    """Flat records in place of a ClaimReview, the items of a feed, or None for anything else."""
    if "claimReviewed" in record:
        return [_flatten(record, record["claimReviewed"])]
    if isinstance(record.get("claims"), list) and any("claimReview" in claim for claim in record["claims"][:1]):
        return list(record["claims"])
    if isinstance(record.get("claimReview"), list):
        dated = {"claimDate": record.get("claimDate")}
        return [_flatten(dated | one, record.get("text")) for one in record["claimReview"] if isinstance(one, dict)]
    for key in ("dataFeedElement", "itemListElement", "@graph", *(["item"] if "@type" in record else [])):
        if key in record:
            items = record[key] if isinstance(record[key], list) else [record[key]]
            # A page's graph also describes the site, its logo and its authors.
            return [item for item in items if key != "@graph" or (isinstance(item, dict) and "claimReviewed" in item)]
    return None


def _first(value: Any) -> Any:
    """JSON-LD allows a list, or a value with a language, in any place."""
    value = value[0] if isinstance(value, list) and value else value
    return value.get("@value", value) if isinstance(value, dict) else value


def _flatten(review: Record, claim: Any) -> Record:
    review = {name: _first(value) for name, value in review.items()}
    rating, author = review.get("reviewRating"), dig(review, "author", "publisher")
    stars = dig(rating, "ratingValue") and f"Rated {dig(rating, 'ratingValue')} of {dig(rating, 'bestRating') or 5}"
    fields = {
        "claim": claim,
        "title": dig(review, "name", "headline", "title"),
        "verdict": dig(rating, "alternateName", "name") or review.get("textualRating") or stars,
        "url": review.get("url"),
        "date": dig(review, "datePublished", "reviewDate", "claimDate"),
        "publisher": dig(author, "name", "site") if isinstance(author, dict) else author,
    }
    return {name: as_text(_first(value) or None) or "" for name, value in fields.items()}


def write(published: Iterable[Published], stream: BinaryIO) -> None:
    """Write a JSON-LD list. The verdict is given in words alone, since ClaimScan knows no desk's scale."""
    reviews = [
        {
            "@context": "https://schema.org",
            "@type": "ClaimReview",
            "url": check.url,
            "claimReviewed": check.claim,
            "datePublished": check.date,
            "reviewRating": {"@type": "Rating", "alternateName": check.verdict},
            "author": _thing("Organization", name=check.publisher),
            "itemReviewed": _thing("Claim", author=_thing("Person", name=speaker), appearance=_places(appearances)),
        }
        for check, speaker, appearances in published
    ]
    filled = [{name: value for name, value in review.items() if value} for review in reviews]
    # It may be pasted into a page's script element.
    stream.write(json.dumps(filled, ensure_ascii=False, indent=1).replace("<", "\\u003c").encode())


def _places(appearances: Iterable[Appearance]) -> list[Record | None]:
    return [
        _thing("CreativeWork", url=url, name=title, author=_thing("Person", name=author), datePublished=date)
        for url, title, author, date in appearances
        if url or title
    ]


def _thing(kind: str, **properties: Any) -> Record | None:
    known = {name: value for name, value in properties.items() if value}
    return {"@type": kind, **known} if known else None
