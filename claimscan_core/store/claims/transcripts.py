"""What it means for claims that a model has read or heard their words, and may have got them wrong."""

from collections.abc import Collection
from dataclasses import asdict, replace

from sqlalchemy import Connection, select

from claimscan_core.domain.corrections import refit_spans
from claimscan_core.domain.highlights import locate, words_of
from claimscan_core.domain.totals import fullest
from claimscan_core.store.claims import claims as stored
from claimscan_core.store.claims import mentions as stored_mentions
from claimscan_core.store.posts.posts import StoredPost
from claimscan_core.store.tables import claims, mentions, now, posts
from claimscan_core.text.provenance import BY_MACHINE, CORRECTED


def of_claims(connection: Connection, claim_ids: Collection[int]) -> dict[int, str]:
    """Return how the wording of each of these claims was transcribed, if a recording has those very words."""
    query = select(claims.c.id, posts.c.transcription).join(mentions, mentions.c.claim_id == claims.c.id).join(posts)
    query = query.where(claims.c.id.in_(claim_ids), mentions.c.text == claims.c.text)
    rows = connection.execute(query.where(posts.c.transcription.in_([BY_MACHINE, CORRECTED])).distinct()).all()
    return {row.id: kind for kind in (CORRECTED, BY_MACHINE) for row in rows if row.transcription == kind}


def follow_correction(connection: Connection, post: StoredPost, text: str) -> None:
    """Keep a claim that the desk has worked on from quoting words that a post is about to lose.

    If this is its only post, it takes the corrected words. Otherwise it takes those of its other posts, and the
    worker decides whether the corrected one still belongs. Any other claim is simply made again.
    """
    for own in stored_mentions.of_posts(connection, [post.id]):
        claim = stored.load(connection, [own.claim_id])[own.claim_id]
        others = [one for one in stored_mentions.of_claim(connection, claim.id) if one.post_id != post.id]
        if not claim.curated or claim.text != own.text or any(one.text == claim.text for one in others):
            continue
        span = locate(own.text, post.text)
        if not (moved := refit_spans((span,), post.text, text) if span else ()):
            continue
        quote = words_of(text, replace(moved[0], alone=own.context is None), own.lang).quote()
        if others and quote.text != own.text:
            quote = fullest(others)
        else:
            stored_mentions.replace(connection, claim.id, [*others, replace(own, **asdict(quote))])
        stored.change(connection, claim.id, **asdict(quote), match_due=now())
