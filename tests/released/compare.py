"""Compares what a later version does with what the release did.

A later version may add keys and may lose none. Facts are equal, and a computed figure is equal but for rounding. A
sampled figure may move by a multiple of the error that is stated beside it, as the rules in this file set out.
"""

from math import hypot, inf, isclose, sqrt

ANY = inf  # Only the keys and the types of the values must stay.
ROUNDING = 2e-5  # The networks add in 32 bits, and the order of a sum may change.
ERRORS = 5  # Of thousands of sampled figures, hardly one in a million strays so many standard errors.
APART = ERRORS * sqrt(2)  # Both versions' figures are samples.
TRIALS = 1000  # Replay deals so many for an equity that it samples.


def differences(old, new, path=(), slack=0.0):
    """Yield a line for each place where ``new`` departs from ``old``. Numbers may be ``slack`` apart."""
    where = " / ".join(map(str, path))
    if slack == ANY and None in (old, new):
        return
    if _kind(old) != _kind(new):
        yield f"{where}: was {str(old)[:200]}, is {str(new)[:200]}"
    elif isinstance(old, dict):
        if lost := old.keys() - new.keys():
            yield f"{where}: lost {sorted(lost)}"
            return
        allowed = _allowed(path, old, new) if path and slack != ANY and "types" not in path else {}
        for key in old:
            yield from differences(old[key], new[key], (*path, key), max(slack, allowed.get(key, 0.0)))
    elif isinstance(old, list) and slack == ANY and len(old) != len(new):
        for place, item in enumerate(new if old else ()):
            yield from differences(old[0], item, (*path, place), ANY)
    elif isinstance(old, list) and len(old) != len(new):
        yield f"{where}: had {len(old)} items, has {len(new)}"
    elif isinstance(old, list):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*path, place), slack)
    elif slack != ANY and not _same(old, new, slack):
        yield f"{where}: was {old!r}, is {new!r}" + f" (allowed: {slack:.3g})" * bool(slack)


def _kind(value):
    return float if type(value) is int else type(value)


def _same(old, new, slack):
    if type(old) is type(new) is int:
        return abs(old - new) <= slack
    if _kind(old) is float:
        return isclose(old, new, rel_tol=ROUNDING, abs_tol=slack + ROUNDING / 10)
    return old == new


def _allowed(path, old, new):
    """Return how far each key of a record may move. A record is known by a key that only its kind has."""
    allowed = dict.fromkeys(("started_at", "reason"), ANY)  # These are the time of day and a refusal's wording.
    for low in (key for key in old if key.endswith("low") and isinstance(old[key], float)):
        if isinstance(old.get(high := low[:-3] + "high"), float):  # A quantile may be 1.96 or 1.959964.
            allowed[low] = allowed[high] = ROUNDING * (old[high] - old[low])
    for key, rule in RULES.items():
        for name, slack in rule(path, old, new).items() if key in old else ():
            allowed[name] = max(slack, allowed.get(name, 0.0))
    return allowed


def _error(record, low="low", high="high"):
    """Return the standard error that a 95% interval states."""
    return (record[high] - record[low]) / (2 * 1.96)


def _calculation(path, old, new):
    moved = APART * old["stderr"]
    return {"equity": moved, "intervals": moved, "stderr": old["stderr"] / 20}


def _decision(path, old, new):
    """An error of 0 means exact, unless every trial happened to end the same way."""
    allowed, equity, error, random = {}, old["equity"], old["equity_stderr"], old["equity_random"]
    if error or equity in (0, 1):
        few = 10 / TRIALS  # A rare result is too lumpy for its standard error.
        allowed |= {"equity": max(APART * error, few), "equity_stderr": max(error / 4, few / 3)}
    if random not in (None, "") and (equity in (None, "") or (allowed and old["street"] != "preflop")):
        allowed["equity_random"] = max(APART * sqrt(random * (1 - random) / TRIALS), 10 / TRIALS)
    return allowed


def _all_ins(path, old, new):
    """Only the guests go all in several ways before the flop. Each such share has an error of 0.23% of the pot."""
    guest = old.get("site") == "Simulated club"
    return {"all_in_bb_per_100": 100 * APART * 0.0023 * 1000 / sqrt(old["hands"])} if guest else {}  # 1,000 bb a pot


def _match(path, old, new):
    """Results have long tails, so a short match's own error is rough. Both versions' errors count."""
    if old.get("game") == "holdem":  # It is a stronger bot now, and a slower one, so these matches are cut short.
        return (
            dict.fromkeys(("bb_per_deal", "low", "high", "deals", "hands"), ANY) | _thinking(old) | {"decisions": ANY}
        )
    if old.get("layer") and old["group"] == "rules layer":  # Two bots class each other early, and by chance.
        return dict.fromkeys(("bb_per_deal", "low", "high"), ANY)
    if _error(old) < 0.05:  # It wins the blinds almost every time.
        return dict.fromkeys(("bb_per_deal", "low", "high"), 0.1) | _thinking(old)
    error = _error(new) if old["deals"] < 1000 else min(_error(new), 2 * _error(old))
    moved = 4 * hypot(_error(old), error)
    ends = moved + 1.96 * abs(error - _error(old))
    return {"bb_per_deal": moved, "low": ends, "high": ends} | _thinking(old)


def _thinking(match):
    # A hand's count of decisions varies by about its mean.
    decisions = APART * match.get("decisions", 0) / sqrt(match["deals"])
    return {"decisions": decisions, "think_seconds": ANY, "slowest_seconds": ANY, "classed_as": ANY}


def _agreement(path, old, new):
    """Another bot gives the advice, and the grader costs it. Only some of the hands are put to it."""
    return dict.fromkeys(("hands", "decisions", "overall", "streets"), ANY) if "fallbacks" in old else {}


def _bot(path, old, new):
    """A bot's name follows its settings."""
    return {"bot": ANY} if str(old["bot"]).startswith("bot-") else {}


def _opponent(path, old, new):
    """The advice quotes sampled figures, and the classic model starts from the sampled α."""
    return {"exploits": ANY, "river": ANY} | ({"ranges": ANY} if old["model"] == "classic" else {})


def _alpha(path, old, new):
    """α is the mean of draws from a posterior, so it moves by less than that posterior's own spread."""
    spread = max(old["high"][name] - old["low"][name] for name in old["share"]) / (2 * 1.96)
    allowed = {"share": spread, "low": 2 * spread, "high": 2 * spread, "effective": 1 + (old["effective"] or 0) / 4}
    return allowed | {"alpha": 3 * spread * sum(old["alpha"].values())}


def _bets(path, old, new):
    allowed = {"verdict": ANY}
    for name in ("value", "draw", "air"):
        spread = _error(old, f"{name}_low", f"{name}_high")
        allowed |= {name: spread / 2, f"{name}_low": spread, f"{name}_high": spread}
    return allowed


def _is_played(path):
    """Train's answers are stored with their values. A real decision gets those of today's grader."""
    return path[0].startswith("leaks") and "--train" not in path[0]


def _leaks(path, old, new):
    return {"leaks": ANY, "costliest": ANY} if _is_played(path) else {}


def _regression(path, old, new):
    if not _is_played(path) or path[-2:] not in (("regressions", "correct"), ("regressions", "best_continue")):
        return {}
    return {"share": 3 * sqrt(old["share"] * (1 - old["share"]) / old["n"]), "method": ANY, "note": ANY}


def _coefficient(path, old, new):
    """What was played is a fact, and only its equity is sampled. What was best is for today's grader to say."""
    if not _is_played(path):
        return {}
    moved = ANY if {"correct", "best_continue"} & set(path) else _error(old)
    rest = dict.fromkeys(("odds_ratio", "odds_low", "odds_high", "p", "changed"), ANY)
    return {"coef": moved, "low": 2 * moved, "high": 2 * moved} | rest


def _fitted(path, old, new):
    """A fit is made in a better way now, and a model's name follows the way that it is stored."""
    named = {"model": ANY} if str(old.get("model")).startswith("learned-") else {}
    if not path[0].startswith(("fitted", "audit")):
        return named
    return named | dict.fromkeys(("gain", "players", "equity", "categories", "holdings", "opponents", "hero"), ANY)


def _command(path, old, new):
    return {"lines": ANY} if path[0].startswith("learning") else {}


def _combos(path, old, new):
    """Rounding can move one combo across the edge of the likeliest 90%."""
    return {"combos_90": 0.2}


def _steals(path, old, new):
    """The release saw a chance to steal in seven of the club's hands in which a poster was already in the pot."""
    if old.get("site") != "Simulated club" or not 0 < old["steal_n"] - new["steal_n"] <= 7:
        return {}
    return dict.fromkeys(("steal", "steal_n", "steal_low", "steal_high"), ANY)


def _log_length(path, old, new):
    """The log has two events that the release did not write: an import's refusals, and a step of a withdrawal."""
    return {"written": 2, "events": 2} if path[0].startswith(("backup", "restored: restore")) else {}


RULES = {
    "stderr": _calculation, "equity_random": _decision, "all_in_bb_per_100": _all_ins, "bb_per_deal": _match,
    "streets": _agreement, "bot": _bot, "exploits": _opponent, "effective": _alpha,
    "value_model": _bets, "costliest": _leaks,
    "note": _regression, "coef": _coefficient, "model": _fitted, "scored_hands": _fitted, "combos_90": _combos,
    "lines": _command, "written": _log_length, "events": _log_length, "steal_n": _steals,
}  # fmt: skip
