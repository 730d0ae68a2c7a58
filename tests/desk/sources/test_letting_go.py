from datetime import timedelta

from sqlalchemy import select

from claimscan_core.desk.posts import browse
from claimscan_core.desk.sources import managing
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.domain.sources import SourceSettings
from claimscan_core.store import tables
from tests.desk.claims.steps import BRIDGE, MEASLES, RENTS, edit, listed, named
from tests.desk.sources.steps import age_posts, fetch, texts
from tests.helpers import add, lines, save, score_all, stand_in_scan
from tests.site import rss


def test_old_posts_go_when_asked_and_do_not_come_back_but_what_was_worked_on_stays(site, workspace):
    kept = ["Reviewed", "Skipped", BRIDGE, f"Again: {BRIDGE}", "Also in a file"]
    items = [(text, text) for text in reversed([*kept, MEASLES, "Plain"])]
    source = managing.add(workspace, site.serve("/feed", rss(*items)))
    import_id = fetch(workspace, source).import_id
    reviewed, skipped, *_ = browse.page(workspace, browse.PostFilter(import_id), browse.PostOrder.IMPORTED, 9)
    save(workspace, reviewed, []), save(workspace, skipped, None, note="Ask tomorrow")
    edit(workspace, named(workspace, "bridge"), add_tags=["roads"])
    add(workspace, lines({"id": kept[-1], "text": kept[-1]}))
    age_posts(workspace, timedelta(days=8))
    site.serve("/feed", rss((RENTS, RENTS), *items))
    assert (fetch(workspace, source).dropped, len(texts(workspace))) == (0, 8)

    managing.change(workspace, source.id, SourceSettings(name="Feed", minutes=30, keep_days=7))
    assert fetch(workspace, source).dropped == 3
    managing.fetch_now(workspace, source.id)
    assert (fetch(workspace, source).posts, texts(workspace)) == (8, [*kept, RENTS])
    assert [claim.text for claim in listed(workspace)] == [BRIDGE, RENTS]


def test_replaced_suggestions_go_unless_a_review_refers_to_them(site, workspace):
    source = managing.add(workspace, site.serve("/feed", rss(("2", RENTS), ("1", BRIDGE))), keep_days=7)
    fetch(workspace, source)
    add(workspace, lines({"text": MEASLES}))
    score_all(workspace)
    score_next(workspace, "later", stand_in_scan)
    save(workspace, 1, [], suggestion=1)
    fetch(workspace, source)
    with workspace.database.read() as connection:
        left = set(connection.execute(select(tables.suggestions.c["post_id", "model"])))
    assert (2, workspace.model) not in left
    assert left >= {(1, workspace.model), (2, "later"), (3, workspace.model), (3, "later")}
