"""An audit is put into the same sentences on the page and in the terminal."""

from collections.abc import Mapping
from typing import Any, TypeAlias

Part: TypeAlias = Mapping[str, Any]  # This is a report, or any part of one.
TOO_LITTLE = "too little data"
WHOSE = {"opponents": "Opponents", "hero": "Your own hands"}
MODEL_NAMES = {"uniform": "Uniform", "classic": "Classic", "learned": "Learned", "learned_player": "Learned + player"}
MEASURE_NAMES = {  # Each comes with its number format.
    "bits": ("Bits", "+.2f"),
    "coverage_50": ("In the 50% range", ".1%"),
    "coverage_80": ("In the 80% range", ".1%"),
    "coverage_90": ("In the 90% range", ".1%"),
    "combos_90": ("Combos in the 90% range", ",.0f"),
    "brier_categories": ("Brier, 8 categories", ".3f"),
    "brier": ("Brier, combos", ".4f"),
}
BEST = "learned_player"  # The replayer uses this model once a fit is adopted.
_FEW_MUCKED = 0.02  # So few for each scored read cannot move a coverage by more than two points.


def spell(figure: Part, style: str) -> str:
    if figure["value"] is None:
        return TOO_LITTLE
    value = format(figure["value"], style)
    return f"{value} ({interval(figure, style)})" if figure["low"] < figure["high"] else value


def interval(figure: Part, style: str) -> str:
    return f"{figure['low']:{style}} to {figure['high']:{style}}"


def bounds(ends: Part, style: str) -> str:
    """Span from the low end of the worst case's interval to the high end of the best case's."""
    low, high = ends["least"]["low"], ends["most"]["high"]
    if low is None:
        return TOO_LITTLE
    return interval({"low": low, "high": high}, style) if low < high else format(low, style)


def scope(report: Part) -> str:
    kind = "simulated " * report["simulated"]
    sentences = [f"Fitted on {report['fitted_hands']:,} {kind}hands and tested on {report['scored_hands']:,} others."]
    if cuts := report["cuts"]:
        when = ", ".join(f"{cut[:10]}{f' on {site}' * bool(site and len(cuts) > 1)}" for site, cut in cuts.items())
        sentences.append(f"The test has the latest hands, from {when}.")
    if report["undated_hands"]:
        sentences.append("Hands without dates are split by table.")
    if report["sampled"]:
        sentences.append(f"These are random samples of the {report['hands']:,} hands.")
    if report["simulated_left_out"]:
        sentences.append(f"{report['simulated_left_out']:,} simulated hands are left out.")
    return " ".join(sentences)


def no_reads(report: Part) -> str:
    if not report["hands"]:
        return "No no-limit hold'em hands pass. Import some, or loosen a filter."
    return (
        "None of the later hands has cards to score: that needs a showdown, your own cards, or a file with all cards."
    )


def verdict(part: Part) -> tuple[str, str]:
    """Answer "how sure can I be?", and give the tone: "good", "warn" or "bad"."""
    text, tone = _answer(part)
    counts = part["selection"]
    if counts["mucked"] > _FEW_MUCKED * part["n"]:
        ends = bounds(counts["bounds"][BEST]["coverage_90"], ".0%")
        limits = f" Whatever they were, its 90% range held {ends} of all the hands." * (ends != TOO_LITTLE)
        text += f" Hands mucked unseen: {counts['mucked']:,}.{limits}"
    return text, "warn" if tone == "good" and part["seen"] else tone


def warnings(report: Part, part: Part) -> list[str]:
    found = []
    if part["seen"]:
        rest, n = part["unseen"]["models"][BEST], part["unseen"]["n"]
        honest = (
            f"Without those hands, {n:,} reads give {spell(rest['bits'], '+.2f')} bits, "
            f"and {spell(rest['coverage_90'], '.0%')} in the 90% range."
            if rest["bits"]["value"] is not None
            else "Too few others remain for a fair figure."
        )
        found.append(
            f"The shipped weights were trained on the hands of {part['seen']:,} of these {part['n']:,} reads, so the "
            f"learned figures are too good. {honest}"
        )
    if ignored := report["ignored_filters"]:
        names = ", ".join(name.replace("_", "-") for name in ignored)
        found.append(f"These filters were ignored, because they pick hands by what was held: {names}.")
    if not report["earlier_streets"]:
        found.append(
            "These filters pick hands by how they went, so only each player's final read is scored, "
            "and folds and bluffs are not checked."
        )
    return found


def gains(part: Part) -> str:
    sentences = []
    for name, subject, other in (
        ("learned_over_classic", "The learned model", "the classic one"),
        ("player_over_pool", "Fitting each player", "fitting only the pool"),
    ):
        if (gain := part["gains"][name])["value"] is not None:
            unless_better = "did worse than" if gain["high"] < 0 else "could not be told from"
            found = "did better than" if gain["low"] > 0 else unless_better
            sentences.append(f"{subject} {found} {other}: {spell(gain, '+.2f')} bits.")
    return " ".join(sentences)


def equity(part: Part) -> str:
    gap = part["equity_gap"][BEST]
    if gap["value"] is None:
        return f"Only {gap['n']:,} heads-up spots have both hands known, which is {TOO_LITTLE} to test equity."
    points = {end: 100 * gap[end] for end in ("value", "low", "high")}
    return (
        f"In {gap['n']:,} heads-up spots with both hands known, equity against the real cards differed from equity "
        f"against the range by {spell(points, '+.1f')} points on average."
    )


def selection(part: Part) -> str:
    """Say where the cards came from, and what was done about those that were mucked."""
    counts = part["selection"]
    text = (
        f"Of the final reads, {counts['always_known']:,} are of cards that the files always give, "
        f"{counts['shown']:,} of cards seen at a showdown, and {counts['mucked']:,} of cards mucked unseen."
    )
    if not counts["mucked"]:
        return f"{text} So no correction is needed."
    if counts["weighted_for"]:
        text += f" Hands shown in the same spot with the same result are weighted up for {counts['weighted_for']:,}."
    if rest := counts["mucked"] - counts["weighted_for"]:
        text += (
            f" For {rest:,}, too few such hands were shown, so those spots are left out whole, "
            f"along with the {counts['left_out']:,} shown hands in them."
        )
    return text


def _answer(part: Part) -> tuple[str, str]:
    covered = part["models"][BEST]["coverage_90"]
    if covered["value"] is None:
        return f"There is too little data to say how sure you can be: {part['n']:,} reads could be scored.", "warn"
    text = (
        f"When the model was 90% sure, it was right {covered['value']:.0%} of the time "
        f"({interval(covered, '.0%')}, from {part['n']:,} reads)."
    )
    if covered["high"] < 0.9:
        tone = "bad" if covered["high"] < 0.85 else "warn"
        return f"{text} It is too sure of itself here, so take its ranges as wider than they are drawn.", tone
    if covered["low"] > 0.9:
        return f"{text} It is on the cautious side here: its ranges are a little wider than they need be.", "good"
    if covered["low"] < 0.85:
        return f"{text} That could be honest, but more hands are needed to be sure.", "warn"
    return f"{text} That is about what it claims.", "good"
