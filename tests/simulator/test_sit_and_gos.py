from importlib.resources import files

from theread.importers.phh import dumps
from theread.importers.tournaments.summaries import read
from theread.poker.money import UNIT
from theread.simulator.__main__ import SEED, TOURNAMENTS
from theread.simulator.sit_and_gos import sit_and_gos


def test_the_sample_tournaments_are_the_simulators_and_their_summaries_agree_with_their_hands():
    played, folder = list(sit_and_gos(TOURNAMENTS, SEED)), files("theread.sample_histories")
    hands = dumps([hand for each in played for hand in each.hands])
    assert hands.splitlines() == (folder / "simulated-tournaments.phhs").read_text(encoding="utf-8").splitlines()
    for each in played:
        assert each.summary in (folder / "simulated-tournament-summaries.txt").read_text(encoding="utf-8")
        report, last = read(each.summary), each.hands[-1]
        assert {sum(seat.stack for seat in hand.seats) for hand in each.hands} == {1500 * UNIT * report.entrants}
        standing = [seat for seat in last.seats if seat.stack + seat.net]
        won = any(seat.hero for seat in standing)
        assert report.place == 1 if won else len(standing) < report.place <= len(last.seats)
        assert sum(report.prizes) == report.pool and all(hand.simulated for hand in each.hands)
