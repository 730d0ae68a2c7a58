from types import SimpleNamespace

import pytest

from claimscan_core.desk.worker import pace


@pytest.mark.parametrize("speed", [25, 200])
def test_batches_take_a_second_and_grouping_gets_a_tenth(monkeypatch, speed):
    spent, sizes = {"score": 0.0, "sort": 0.0}, []
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: sum(spent.values())))

    def score(size):
        sizes.append(size)
        spent["score"] += size / speed
        return size

    def sort():
        spent["sort"] += 0.4
        return 1

    worker = pace.Pace()
    for _ in range(300):
        worker.share(score, sort)
    assert sizes[-1] == pytest.approx(speed, rel=0.15)
    assert spent["sort"] / spent["score"] == pytest.approx(0.1, abs=0.02)
    assert worker.rate == pytest.approx(sum(sizes) / sum(spent.values()), rel=0.02)
    assert worker.share(lambda _: 0, sort) == 1
