"""The command that runs Train in a terminal."""

from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from theread.cli.options import database, wrong_call
from theread.cli.output import print_table, say
from theread.poker.hand import STREETS
from theread.poker.positions import POSITIONS, seat_positions

if TYPE_CHECKING:
    from theread.grading.answers import Answer
    from theread.grading.situation import Situation
    from theread.poker.unfinished import Choice
    from theread.poker.view import Spot
    from theread.train.questions import Question

# Typer takes an option's choices from a Literal, which mypy wants spelled out.
Street: TypeAlias = Literal[*STREETS]  # type: ignore[valid-type]
Position: TypeAlias = Literal["in", "out", *sorted(seat_positions(6), key=POSITIONS.index)]  # type: ignore[valid-type]


def train(
    context: typer.Context,
    spots: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many. [default: on q]")] = None,
    street: Annotated[Street | None, typer.Option(case_sensitive=False, help="Only this street.")] = None,
    position: Annotated[Position | None, typer.Option(case_sensitive=False, help="In or out of it, or a seat.")] = None,
    facing: Annotated[bool | None, typer.Option("--facing-bet/--no-bet", help="With a bet to face, or not.")] = None,
    price: Annotated[
        tuple[int, int] | None, typer.Option(min=0, max=100, metavar="LOW HIGH", help="The equity needed, in percent.")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="NAME", help="Play against this stored player.")] = None,
    own: Annotated[bool, typer.Option("--own", help="Draw spots from your own hands.")] = False,
    drill: Annotated[bool, typer.Option("--drill", help="More of what you miss, and missed spots again.")] = False,
) -> None:
    """Choose fold, call or raise in one spot after another, and see what each was worth."""
    from theread.grading.aim import Aim
    from theread.grading.answers import read_answers, settle_answer
    from theread.hands.fits import learned_model
    from theread.hands.people import find_player
    from theread.train import opponents, questions
    from theread.train.words import scores

    db = database(context, create=True)
    model, history = learned_model(db), read_answers(db, simulated=False)
    aim = Aim(STREETS.index(street) if street else None, facing, price and (price[0] / 100, price[1] / 100), position)
    before = len(history)
    with wrong_call():
        against = opponents.UNKNOWN if opponent is None else str(find_player(db, opponent))
        hands = opponents.own_hands(db, against) if own else None
        plan = questions.Plan(aim, opponents.opponent(db, against), hands, drill)
        if known := opponents.acquaintance(model, plan.opponent):
            say(known)
        while len(history) - before != spots:
            question = questions.next_question(model, plan, history)
            _describe(question, situation := question.situation(model))
            if (choice := _ask(situation.spot)) is None:
                break
            history.append(settle_answer(db, questions.grade_answer(model, question, choice, question.rake(db))))
            _explain(question, situation, history[-1])
    say()
    for name, figure, detail in scores([answer.graded for answer in history[before:]]):
        say(f"{name}: {figure} ({detail})")


def _describe(question: "Question", situation: "Situation") -> None:
    from theread.grading.words import blinds
    from theread.scratchpad.reads import table_and_lines
    from theread.train.words import prompt, story

    spot = situation.spot
    table, lines = table_and_lines(question.hand, spot.seat)
    say()
    say(f"You hold {table.seats[spot.seat].cards} in the {spot.position}, {blinds(spot.effective_stack)} bb behind.")
    for street, moves in story(lines, table, spot.seat):
        said = ", ".join(f"{who} {text}" for who, _, text in moves)
        say(f"  {street.text} {street.cards}".rstrip() + f": {said}" * bool(said))
    say(prompt(spot))


def _ask(spot: "Spot") -> "Choice | None":
    """Return None if the user wants to stop."""
    from theread.grading.words import verb
    from theread.train.words import choices

    legal = {verb(spot, choice).lower(): choice for choice in choices(spot)}
    menu = ", ".join(f"[{word[0]}]{word[1:]}" for word in (*legal, "quit"))
    while True:
        try:
            typed = input(f"{menu}: ").strip().lower()
        except (EOFError, KeyboardInterrupt):
            return None
        if typed and "quit".startswith(typed):
            return None
        for word, choice in legal.items():
            if typed and (word.startswith(typed) or choice.startswith(typed)):
                return choice


def _explain(question: "Question", situation: "Situation", answer: "Answer") -> None:
    from theread.grading.answers import shown_advice
    from theread.grading.words import signed
    from theread.ranges.summaries import category_shares, made_shares
    from theread.train.words import verdict

    spot, advice = situation.spot, shown_advice(answer)
    say(f"{verdict(spot, answer)}. {advice.why} {advice.read}")
    for seat in spot.opponents:
        weights = situation.ranges[seat]
        shares = made_shares(weights, spot.board) or category_shares(weights)
        say(f"{situation.names[seat]}'s range: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
    rows = [
        (label, tag, f"{each.share:.0%}", signed(each.baseline), signed(each.against))
        for label, each, tag in advice.rows
    ]
    print_table(("Action", "", "Played", "Baseline", "Against them"), rows, left=2)
    say(advice.method)
    if question.origin:
        say(f"At the table you chose to {question.origin[2]}, in hand {question.origin[0]}.")
