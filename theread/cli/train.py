"""The command that runs Train in a terminal."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from theread.cli.options import database, wrong_call
from theread.cli.output import print_table, say
from theread.poker.hand import STREETS
from theread.poker.positions import POSITIONS, seat_positions

if TYPE_CHECKING:
    from theread.grading.answers import Answer
    from theread.grading.situation import Situation
    from theread.grading.strategy import RangeStrategy
    from theread.train.questions import Offer, Question

# Typer takes an option's choices from a Literal, which mypy wants spelled out.
Street: TypeAlias = Literal[*STREETS]  # type: ignore[valid-type]
Position: TypeAlias = Literal[  # type: ignore[valid-type]
    "in", "out", *sorted(seat_positions(6), key=POSITIONS.index), "early", "late", "blinds", "not-bb"
]
# These are the keys of `grading.aim` and `train.short_stacks`, which are too slow to load for every command.
Line: TypeAlias = Literal["first-in", "limpers", "open", "3-bet", "4-bet", "initiative", "unbet", "bet", "raise"]
Stage: TypeAlias = Literal["chips", "bubble", "final", "satellite", "mixed"]
Holding: TypeAlias = Literal[
    "pocket", "suited", "offsuit", "big", "value", "strong", "pair", "top-pair", "weak-pair", "no-pair", "draw", "air"
]


def train(
    context: typer.Context,
    spots: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many. [default: on q]")] = None,
    street: Annotated[Street | None, typer.Option(case_sensitive=False, help="Only this street.")] = None,
    position: Annotated[Position | None, typer.Option(case_sensitive=False, help="In or out of it, or seats.")] = None,
    facing: Annotated[bool | None, typer.Option("--facing-bet/--no-bet", help="With a bet to face, or not.")] = None,
    price: Annotated[
        tuple[int, int] | None, typer.Option(min=0, max=100, metavar="LOW HIGH", help="The equity needed, in percent.")
    ] = None,
    line: Annotated[Line | None, typer.Option(case_sensitive=False, help="What you face on the street.")] = None,
    holding: Annotated[Holding | None, typer.Option(case_sensitive=False, help="Your class of hand.")] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME", help="Play against this stored player.")] = None,
    own: Annotated[bool, typer.Option("--own", help="Draw spots from your own hands.")] = False,
    drill: Annotated[bool, typer.Option("--drill", help="More of what you miss, and missed spots again.")] = False,
    short: Annotated[
        Stage | None, typer.Option(case_sensitive=False, help="Deal short stacks at this stage of a tournament.")
    ] = None,
) -> None:
    """Choose an action and its size in one spot after another, and see what each was worth."""
    from theread.grading.aim import Aim
    from theread.grading.answers import read_answers, settle_answer
    from theread.grading.prizes import standing_in
    from theread.hands.fits import learned_model
    from theread.hands.people import find_player
    from theread.leaks.report import hero_habits
    from theread.train import opponents, questions
    from theread.train.progress import loss_over_time, scores

    db = database(context, create=True)
    model, history = learned_model(db), read_answers(db, simulated=False)
    band = price and (price[0] / 100, price[1] / 100)
    aim = Aim(STREETS.index(street) if street else None, facing, band, position, line, holding)
    before = len(history)
    with wrong_call():
        if short and (own or opponent):
            raise ValueError("--short deals its own spots against proper play, so it takes no --own or --opponent")
        against = opponents.UNKNOWN if opponent is None else str(find_player(db, opponent))
        hands = opponents.own_hands(db, against) if own else None
        habits, standing_of = hero_habits(db) if aim == Aim() and not short else (), partial(standing_in, db)
        plan = questions.Plan(aim, opponents.opponent(db, against), hands, drill, habits, short or "", standing_of)
        if known := opponents.acquaintance(model, plan.opponent):
            say(known)
        while len(history) - before != spots:
            question = questions.next_question(model, plan, history)
            _describe(question, situation := question.situation(model))
            rake = question.rake(db)
            if (offer := _ask(questions.offers(model, question, rake))) is None:
                break
            answer = settle_answer(db, questions.grade_answer(model, question, offer.choice, rake, amount=offer.amount))
            history.append(answer)
            _explain(question, situation, answer, questions.strategy_after(model, question, answer.graded.choice, rake))
    say()
    for name, figure, detail in scores(history[before:]):
        say(f"{name}: {figure} ({detail})")
    if stretches := loss_over_time(history):
        rows = [
            (day, f"{loss.n:,}", f"{loss.mean:.2f}", f"{loss.low:.2f} to {loss.high:.2f}") for _, day, loss in stretches
        ]
        print_table(("Up to", "Answers", "Lost per spot, bb", "95% interval"), rows)


def _describe(question: "Question", situation: "Situation") -> None:
    from theread.grading.words import blinds
    from theread.scratchpad.reads import table_and_lines
    from theread.train.words import played_for, prompt, story

    spot = situation.spot
    table, lines = table_and_lines(question.hand, spot.seat)
    say()
    say(f"You hold {table.seats[spot.seat].cards} in the {spot.position}, {blinds(spot.effective_stack)} bb behind.")
    if situation.standing:
        began = (
            f"{name} {blinds(seat.stack / situation.big_blind)}"
            for name, seat in zip(situation.names, question.hand.seats, strict=True)
            if seat.stack
        )
        say(f"{played_for(situation)} The stacks were {', '.join(began)}.")
    for street, moves in story(lines, table, spot.seat):
        said = ", ".join(f"{who} {text}" for who, _, text in moves)
        say(f"  {street.text} {street.cards}".rstrip() + f": {said}" * bool(said))
    say(prompt(spot))


def _ask(offers: list["Offer"]) -> "Offer | None":
    """Return None if the user wants to stop. The numbers are the page's keys, and a word means the smallest size."""
    sizes = [offer for offer in offers if offer.choice == "raise"]
    worded = offers[: len(offers) - len(sizes)] + sizes[:1]
    numbered = {str(("fold", "call", "raise").index(offer.choice) + 1): offer for offer in worded}
    numbered |= (larger := {str(number): offer for number, offer in enumerate(sizes[1:], 4)})
    menu = [f"[{offer.label[0].lower()}]{offer.label[1:]}" for offer in worded]
    menu += [f"[{number}] {offer.label.lower()}" for number, offer in larger.items()]
    while True:
        try:
            typed = input(f"{', '.join(menu)}, [q]uit: ").strip().lower()
        except (EOFError, KeyboardInterrupt):
            return None
        if typed and "quit".startswith(typed):
            return None
        if typed in numbered:
            return numbered[typed]
        for offer in (*worded, *larger.values()):
            names = (offer.label.lower(), offer.choice, "bet" * (offer.choice == "raise"))
            if typed and any(name.startswith(typed) for name in names):
                return offer


def _explain(question: "Question", situation: "Situation", answer: "Answer", strategy: "RangeStrategy | None") -> None:
    from theread.grading.answers import shown_advice
    from theread.grading.words import signed
    from theread.ranges.summaries import range_shares
    from theread.train.words import verdict, whole_range, why_dealt

    spot, advice = situation.spot, shown_advice(answer)
    say(f"{verdict(spot, answer)}. {advice.why} {advice.read}")
    for seat in spot.opponents:
        weights = situation.ranges[seat]
        shares = range_shares(weights, spot.board)
        held = (f"{name} {share:.0%}" for name, share in shares.items() if share >= 0.005)
        say(f"{situation.names[seat]}'s range: {'; '.join(held)}")
    rows = [
        (label, tag, f"{each.share:.0%}", signed(each.baseline), signed(each.against))
        for label, each, tag in advice.rows
    ]
    print_table(("Action", "", "How often", "Baseline", "Against them"), rows, left=2)
    for remark in filter(None, (advice.method, whole_range(strategy), why_dealt(answer))):
        say(remark)
    if question.origin:
        say(f"At the table you chose to {question.origin[2]}, in hand {question.origin[0]}.")
