"""schema.org's ClaimReview: single ones, data feeds, and the answers of Google's Fact Check Tools."""

import json
from typing import Any, BinaryIO

from claimscan_core.domain.publishing import Publication
from claimscan_core.formats.reading import Record
from claimscan_core.formats.values import as_text, dig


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


def review(publication: Publication, verdict: str, link: str, publisher: str) -> Record:
    """Return a ClaimReview as JSON-LD. The verdict is in words alone, since ClaimScan knows no desk's scale."""
    places = [
        _thing("CreativeWork", url=post.url, author=_thing("Person", name=post.author), datePublished=post.day)
        for post in publication.appearances
    ]
    fields = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": link,
        "claimReviewed": publication.wording,
        "datePublished": publication.day,
        "reviewRating": {"@type": "Rating", "alternateName": verdict},
        "author": _thing("Organization", name=publisher),
        "itemReviewed": _thing("Claim", author=_thing("Person", name=publication.speaker), appearance=places),
    }
    return {name: value for name, value in fields.items() if value}


def write(reviews: list[Record], stream: BinaryIO) -> None:
    """Write ClaimReviews as a JSON-LD list, which is safe to paste into a page's script element."""
    stream.write(json.dumps(reviews, ensure_ascii=False, indent=1, default=str).replace("<", "\\u003c").encode())


def _thing(kind: str, **properties: Any) -> Record | None:
    known = {name: value for name, value in properties.items() if value}
    return {"@type": kind, **known} if known else None
