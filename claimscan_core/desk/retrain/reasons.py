"""Says what came of a run of Retrain in a desk's words. The page keeps the figures behind them under Details."""

from claimscan_core.training.judging.promotion import Group, Outcome, Verdict

_OUTCOMES = {
    Outcome.BETTER: "did better than the model before it",
    Outcome.WORSE: "did worse than the model before it",
    Outcome.UNSURE: "was not clearly better than the model before it",
    Outcome.GUESSING: "did no better than guessing how much to highlight",
}
_LEARNED = {"worth": "ranks claims", "topics": "files claims under topics"}
_NOTHING_TO_LEARN_ABOVE = 0.7
_FEWEST_MORE, _MOST_GROWTH = 20, 3


def tell_result(title: str, verdict: Verdict, whose: str) -> str:
    """Say how a model did beside the one before it. `whose` is "your", or names another desk."""
    opening = f"{title} {_OUTCOMES[verdict.outcome]}."
    if not (group := verdict.groups.get("all")):
        return opening
    if verdict.measure == "worth":
        return (
            f"{opening} It was tested on {group.posts:,} of {whose} choices that it never learned from. It ranks a "
            f"claim that was taken up above one that was passed over {100 * group.candidate:.0f} times in 100, and the "
            f"model before it {100 * group.active:.0f} times."
        )
    things = "claims' topics" if verdict.measure == "topics" else "reviewed posts"
    tested = f"{opening} It was tested on {group.posts:,} of {whose} {things} that it never learned from"
    if not (counts := group.counts):
        return f"{tested}."
    right = f"{tested}. It got {counts.candidate_right:,} right, and the model before it {counts.active_right:,}."
    if verdict.measure == "topics":
        return right
    return f"{right} Its highlights came closer on {counts.closer:,}, and moved further away on {counts.further:,}."


def tell_side_result(verdict: Verdict, whose: str) -> str:
    """Say what came of the desk's choices of claims or of topics, in a run that something else decided."""
    if verdict.outcome == Outcome.BETTER:
        return f"It also {_LEARNED[verdict.measure]} more in line with {whose} choices."
    return f"{whose.capitalize()} choices did not clearly improve how it {_LEARNED[verdict.measure]}."


def advise(verdict: Verdict, learned: int) -> str:
    """Say what a desk can do next about a model that was not used."""
    if verdict.outcome == Outcome.BETTER or not (group := verdict.groups.get("all")):
        return ""
    if verdict.outcome == Outcome.GUESSING:
        return "The reviews may contradict one another, so agree on what counts as a claim before you go on."
    things = "choices" if verdict.measure in _LEARNED else "reviews"
    more = f"{more_needed(verdict, learned + group.posts):,} more {things}"
    if verdict.gain > 0:
        return f"About {more} should settle it."
    if _was_mostly_right(group):
        return f"The model already does much as you do, so there was little to learn. Try again after about {more}."
    return f"Your corrections show no pattern yet. Try again after about {more}."


def more_needed(verdict: Verdict, so_far: int) -> int:
    """Estimate after how many more reviews the gain would be clear, if it held. Without a gain, ask for as many again.

    The interval around the gain narrows with the square root of their number.
    """
    growth = ((verdict.gain - verdict.low) / verdict.gain) ** 2 - 1 if verdict.gain > 0 else 1
    more = max(_FEWEST_MORE, so_far * min(growth, _MOST_GROWTH))
    return int(float(f"{more:.1g}"))


def _was_mostly_right(group: Group) -> bool:
    return (group.counts.active_right / group.posts if group.counts else group.active) > _NOTHING_TO_LEARN_ABOVE
