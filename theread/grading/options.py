"""The actions at a decision with their two values, and the verdict on one of them.

The *baseline* is against opponents who play properly, and the second view is *against* these opponents as far as they
are known. An action loses the smaller of its losses in the two, so neither standard play nor a well-founded exploit is
a mistake. Values are in big blinds from now, after rake, so a fold is worth 0. With prizes they are money, over what a
big blind is worth to the actor's stack.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from theread.poker.unfinished import Choice
from theread.poker.view import Spot

Verdict: TypeAlias = Literal["fine", "inaccuracy", "mistake", "unclear"]
Method: TypeAlias = Literal["preflop", "grouped", "solved", "multiway"]
MARGIN, LEAST_MARGIN = 0.02, 0.05  # A loss within this share of the pot, or within so many big blinds, is fine.
MISTAKE = 5  # A loss of more margins than this is a mistake.
SIZING = 0.25  # The right kind of action is fine unless its size loses this share of the pot.


class Option(NamedTuple):
    kind: Choice
    amount: float  # big blinds added to the pot
    all_in: bool
    baseline: float
    against: float  # It is the baseline's where nothing is known of the opponents.
    share: float  # The baseline takes it so often with these cards.
    error: float = 0.0  # Only an estimate, among three or more players, has one.


class Money(NamedTuple):
    amount: float
    unit: str  # It is as a `Standing` has it.

    def times(self, factor: float) -> "Money":
        return self._replace(amount=self.amount * factor)

    def __str__(self) -> str:
        figure = f"{self.amount:,.2f}" if self.amount >= 0.0095 or self.amount < 5e-5 else f"{self.amount:.4f}"
        return f"{figure} {({'': 'in prizes', 'play': 'in play money'}).get(self.unit, self.unit)}"


class InTournament(NamedTuple):
    """This says what the values of a tournament's decision are in."""

    blind_worth: Money | None  # It is None if they are in chips.
    needed: float | None  # With prizes, a call needs this equity.
    doubt: Callable[[Option], str]  # It names what is not known and could plausibly make an error right, if anything.


class Grade(NamedTuple):
    verdict: Verdict
    loss: float
    sizing: float  # So much of the loss comes from the size of a bet.
    missed: float  # The best play against these opponents would have gained so much more than the loss shows.
    best: Option  # The loss is measured from this one.
    by_read: bool = False  # It is correct only in the second view.
    doubt: str = ""  # It is unclear, and loses nothing, because of this unknown.
    in_chips: bool = False  # It is from a tournament, and ignores the prizes.
    money: Money | None = None  # This is the loss in prizes.

    @property
    def correct(self) -> bool:
        return self.verdict in ("fine", "unclear")


class Exploit(NamedTuple):
    """This is an action that does better than the baseline's against these opponents."""

    option: Option
    gain: float  # It wins so much more than the baseline's best if the read is right.
    risk: float  # It wins so much less if they play properly.


class Evidence(NamedTuple):
    trust: float = 0.0  # The opponents are held to their learned play for this share of the time.
    own: int = 0  # The fit has so many of their decisions in spots of these kinds.
    pool: int = 0


View: TypeAlias = Callable[[Option], float]


def baseline(option: Option) -> float:
    return option.baseline


def against(option: Option) -> float:
    return option.against


@dataclass(frozen=True, slots=True)
class Values:
    options: tuple[Option, ...]  # Any fold comes first, then the check or call, and then the bets by size.
    pot: float  # This is as much of it as the actor can win.
    method: Method
    equity: float  # It is against the baseline's ranges.
    evidence: Evidence | None  # It is None if the action was too plainly right to need a second view.
    chosen: Option | None = None  # This is the action that was asked for, at its own size.
    tournament: InTournament | None = None

    @property
    def margin(self) -> float:
        return _margin(self.pot)

    @property
    def best(self) -> Option:
        return self.best_in(baseline)

    @property
    def ahead(self) -> Option | None:
        """Give an action whose estimate is over a margin above the best's, which only their errors can allow."""
        top = max(self.options, key=baseline)
        return top if top.baseline - self.best.baseline > self.margin else None

    @property
    def exploit(self) -> Exploit | None:
        best, other = self.best, self.best_in(against)
        gain = other.against - best.against
        clear = gain > max(self.margin, _error(other, best))
        return Exploit(other, gain, max(best.baseline - other.baseline, 0.0)) if clear else None

    def is_level(self, option: Option, view: View = baseline) -> bool:
        """Say whether this view cannot tell it from the baseline's best, or finds it better."""
        return view(self.best) - view(option) <= max(self.margin, _error(self.best, option))

    def best_in(self, view: View, options: Sequence[Option] = ()) -> Option:
        """Of the actions that are as good as the highest, give the one that the baseline takes most.

        A solution makes the actions that it mixes equal, so what is left between them says nothing.
        """
        top = max(options := options or self.options, key=view)
        level = [each for each in options if view(top) - view(each) <= max(self.margin / 2, _error(top, each))]
        return max(level, key=lambda option: (round(option.share, 2), view(option)))

    def of_kind(self, kind: Choice) -> Option:
        """A raise stands for the size that loses least. A kind that is not among the options raises a KeyError."""
        if found := [option for option in self.options if option.kind == kind]:
            return min(found, key=lambda option: (self.grade(option).loss, -option.share))
        raise KeyError(kind)

    def grade(self, option: Option) -> Grade:
        first, second = self._grade_in(baseline, option), self._grade_in(against, option)
        kinder = min(first, second, key=lambda grade: grade.loss)
        verdict = min(first.verdict, second.verdict, key=("fine", "unclear", "inaccuracy", "mistake").index)
        grade = kinder._replace(
            verdict=verdict, missed=second.loss - kinder.loss, by_read=second.correct and not first.correct
        )
        if not self.tournament:
            return grade
        if not grade.correct and (doubt := self.tournament.doubt(option)):
            grade = Grade("unclear", 0.0, 0.0, 0.0, self.best, doubt=doubt)
        worth = self.tournament.blind_worth
        return grade._replace(in_chips=not worth, money=worth and worth.times(grade.loss))

    def _grade_in(self, view: View, option: Option) -> Grade:
        best = self.best_in(view)
        loss = max(view(best) - view(option), 0.0)
        sized = self.best_in(view, [each for each in self.options if each.kind == option.kind])
        sizing = min(max(view(sized) - view(option), 0.0), loss)
        verdict: Verdict = "mistake" if loss > MISTAKE * self.margin else "inaccuracy"
        if loss - sizing <= self.margin and sizing < SIZING * self.pot:
            verdict = "fine"
        elif loss < _error(best, option):
            verdict = "unclear"
        return Grade(verdict, loss, sizing, 0.0, best)


def _margin(pot: float) -> float:
    return max(MARGIN * pot, LEAST_MARGIN)


def _without_residue(options: list[Option], margin: float) -> list[Option]:
    """A solution never takes an action that loses. What it shows there is from its first rounds, or was forced."""
    top = max(options, key=baseline)
    shares = [(each.share + 1e-3 * (each is top)) * (top.baseline - each.baseline <= margin) for each in options]
    return [each._replace(share=share / sum(shares)) for each, share in zip(options, shares, strict=True)]


def _error(first: Option, second: Option) -> float:
    return float((first.error**2 + second.error**2) ** 0.5)


def values_of(
    spot: Spot,
    method: Method,
    rows: Sequence[Sequence[float]],
    taken: int | None,
    equity: float,
    evidence: Evidence,
) -> Values:
    """A row has an action's amount, which is below 0 for a fold, and then an Option's fields from `baseline` on."""
    options = []
    for amount, *figures in rows:
        kind: Choice = "fold" if amount < 0 else "raise" if amount > spot.to_call + 1e-6 else "call"
        all_in = amount > 0 and amount >= spot.effective_stack - 1e-6
        options.append(Option(kind, max(float(amount), 0.0), bool(all_in), *map(float, figures)))
    pot = spot.to_call / spot.required_equity - spot.to_call if spot.to_call else spot.pot
    if method != "multiway":
        options = _without_residue(options, _margin(pot))
    return Values(tuple(options), pot, method, equity, evidence, None if taken is None else options[taken])
