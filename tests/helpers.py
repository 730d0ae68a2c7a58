import io
import json
import os
import re
import uuid
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from argon2 import PasswordHasher
from hypothesis import strategies as st

from claimscan_core import ClaimScanError, Scan, Span
from claimscan_core.desk.people import accounts
from claimscan_core.desk.posts import browse
from claimscan_core.desk.posts.export import export
from claimscan_core.desk.posts.ingest import import_file
from claimscan_core.desk.reviewing import saves
from claimscan_core.desk.worker.claim_jobs import ClaimJobs
from claimscan_core.desk.worker.loop import score_next
from claimscan_core.desk.workspace import Role, User
from claimscan_core.formats.reader import open_posts
from claimscan_core.formats.reading import Choices
from claimscan_core.retrieval.judge import Chances, Judge

ROOT = Path(__file__).parent.parent
PASSWORD = "correct horse battery"
_QUICK_HASHER = PasswordHasher(time_cost=1, memory_cost=64, parallelism=1)  # A real hash takes a fifth of a second.
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the corpora in ../shared/data are absent")

AWKWARD = [
    *"ab9 \n\r\t\"',;=+-@.\\\u00a0\u2028\u0301\u200d🚨ع税",
    "👩‍👩‍👧",
    "🇫🇷",
    "&amp;",
    "_x000D_",
    "http://a.b/c",
    "007",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0"), max_size=30).map(
    "".join
)


def isolate(monkeypatch, home):
    """No test sees the user's workspace or settings."""
    for name in [name for name in os.environ if name.startswith("CLAIMSCAN_") and name != "CLAIMSCAN_CACHE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CLAIMSCAN_HOME", str(home))
    monkeypatch.setenv("CLAIMSCAN_REVIEWER", "desk")


def missing(reason):
    """Skip on a user's machine, and fail in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def as_bytes(content):
    if isinstance(content, list | dict):
        content = json.dumps(content, indent=1)
    return content.encode() if isinstance(content, str) else content


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def entries(content, name="", text=None, **choices):
    chosen = Choices({"text": (text,)} if text else {}, **choices)
    with open_posts(io.BytesIO(as_bytes(content)), name, chosen) as reading:
        return list(reading.entries)


def read(content, name="", **columns):
    return [entry.post for entry in entries(content, name, **columns) if entry.post]


def add(workspace, content, name="posts.jsonl", **options):
    return import_file(workspace, io.BytesIO(as_bytes(content)), name, **options)


def add_texts(workspace, *texts, name="posts.jsonl"):
    """Import texts, and return their posts' ids."""
    report = add(workspace, lines(*({"text": text} for text in texts)), name)
    return browse.page(workspace, browse.PostFilter(report.import_id), browse.PostOrder.IMPORTED, 10_000)


def exported(workspace, everything=False):
    export(workspace, stream := io.BytesIO(), "jsonl", everything)
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def claims(workspace):
    return {line["text"]: [span["text"] for span in line["spans"]] for line in exported(workspace)}


def save(workspace, post, spans, **fields):
    """Send one save, and return it with the answer."""
    fields = {"id": str(uuid.uuid4()), "post": post, "spans": spans, **fields}
    answer = saves.save_all(workspace, [fields])[0]
    return fields | {"outcome": answer.outcome, "current": answer.current, "reason": answer.reason}


def stand_in_scan(texts):
    """Suggests what a test has put in capitals, so that tests of the desk and the editor need no model."""
    scans = []
    for text in texts:
        spans = tuple(
            Span(*match.span(), 0.9, "event", 0.5) for match in re.finditer(r"\b[A-Z]{2,}(?: [A-Z]{2,})+\b", text)
        )
        sentences = tuple(Span(*match.span(), 0.5) for match in re.finditer(r"[^.\s][^.]*\.?", text))
        english = "¿" not in text
        scans.append(Scan(text, 0.9 if spans else 0.1, spans, sentences, english, "en" if english else "es", english))
    return scans


def score_all(workspace):
    while score_next(workspace, workspace.model, stand_in_scan):
        pass


def hire(workspace, name, role="reviewer"):
    """Make an account, and return the workspace as that person."""
    with mock.patch.object(accounts, "_hasher", _QUICK_HASHER):
        accounts.add(workspace, name, PASSWORD, Role(role))
    return workspace.acting_as(User(name, Role(role)))


def stand_in_embed(texts):
    """Texts are close when they share their letters-only words, so numbers are overlooked as a real model does."""
    vectors = np.full((len(texts), 256), 1e-3, np.float32)
    for row, text in enumerate(texts):
        for word in re.findall(r"[a-z]{3,}", text.lower()):
            vectors[row, zlib.crc32(word.encode()) % 256] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def stand_in_rate(pairs):
    """Claims are the same when they share most of their words, and opposites if only one of them says "not"."""
    chances = []
    for pair in pairs:
        one, other = (set(re.findall(r"[a-z]{3,}", wording.text.lower())) for wording in pair[:2])
        share = len(one & other) / len(one | other)
        opposite = share > 0.6 and "not" in one ^ other
        chances.append(Chances(0 if opposite else 1 if share >= 0.75 else 0.5 if share >= 0.5 else 0, float(opposite)))
    return chances


def stand_in_jobs(workspace, embed=stand_in_embed, rate=stand_in_rate):
    """Without `rate`, the judge's model cannot be loaded."""

    def load_judge(_):
        if rate is None:
            raise ClaimScanError("It has not been downloaded.")
        return Judge(rate)

    return ClaimJobs(workspace, lambda _: embed, load_judge)


def sort_all(workspace, **stand_ins):
    """Score, group and match, as a newly started worker would."""
    score_all(workspace)
    claim_jobs = stand_in_jobs(workspace, **stand_ins)
    while claim_jobs.step():
        pass
    assert claim_jobs.fault is None
