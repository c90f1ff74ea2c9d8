import pytest

from tests.importers.site_texts import EIGHT88, nets, posts, read
from theread.importers import eight88
from theread.importers.entries import Skipped

ALL_IN = EIGHT88[: EIGHT88.index("Cy checks")] + (
    "Cy bets [$77]\nAnn calls [$77]\n** First runout **\n** Dealing turn ** [ 2d ]\n** Dealing river ** [ 3d ]\n"
    "** Second runout **\n** Dealing turn ** [ Js ]\n** Dealing river ** [ 5d ]\n** Summary **\n"
    "Cy shows [ Jd, Tc ]\nAnn shows [ Ah, Kh ]\nFirst runout Ann collected [ $78.25 ]\n"
    "Second runout Cy collected [ $78.25 ]\n"
)


@pytest.mark.parametrize(
    ("held", "flop", "cards", "board"),
    [
        ("Ah, Hh", "Hd, 4c, Bh", "AhKh", "Kd4cJh"),
        ("Eh, Kh", "Dd, 4c, Knh", "AhKh", "Qd4cJh"),
        ("Ac, Kc", "Kd, 4t, Dp", "AhKh", "Kd4cTs"),
        ("Ac, Kc", "Ko, 4p, De", "AhKh", "Kd4cTs"),
        ("AHerz, KHerz", "KKaro, 4Kreuz, 10Pik", "AhKh", "Kd4cTs"),
        ("AHerz, DHerz", "KKaro, 4Kreuz, BPik", "AhQh", "Kd4cJs"),
        ("ACœur, RCœur", "DCarreau, 4Trèfle, VPique", "AhKh", "Qd4cJs"),
        ("Aharten, Hharten", "Vruiten, 4klaveren, Bschoppen", "AhKh", "Qd4cJs"),
        ("ACuori, KCuori", "KQuadri, 4Fiori, 10Picche", "AhKh", "Kd4cTs"),
        ("A♥, K♥", "K♦, 4♣, 10♠", "AhKh", "Kd4cTs"),
    ],
    ids=["Dutch", "Swedish", "Spanish", "Portuguese", "Herz", "Dame", "Cœur", "harten", "Cuori", "symbols"],
)
def test_cards_are_read_in_the_users_language(held, flop, cards, board):
    hand = read(EIGHT88, "Ah, Kh", held, "Kd, 4c, Jh", flop)
    assert (hand.seats[2].cards, hand.boards) == (cards, (board,))


def test_a_spanish_hand_whose_cards_all_look_english_is_read_as_its_neighbours_are():
    spanish = [EIGHT88.replace("Ah, Kh", "Ac, Kc").replace("Kd, 4c, Jh", flop) for flop in ("Kd, 4d, Jc", "Kd, 4t, Jp")]
    hands = [eight88.translate(text) for _, text in eight88.split("\n\n".join(spanish).split("\n"))]
    assert [(hand.seats[2].cards, hand.boards) for hand in hands] == [("AhKh", ("Kd4dJh",)), ("AhKh", ("Kd4cJs",))]


def test_a_board_that_two_languages_read_differently_is_refused():
    assert "language" in read(EIGHT88, "Ah, Kh", "Ac, Kc", "Kd, 4c, Jh", "2p, 4c, Jp").reason


def test_european_amounts_are_read():
    hand = read(EIGHT88, "$1,050.50", "1\xa0050,50\xa0$", "$0.50", "0,50 $", "$6.25", "6,25 $")
    assert hand == read(EIGHT88)


def test_what_is_collected_may_hold_the_uncalled_bet():
    assert read(EIGHT88, "$6.25", "$10.25") == read(EIGHT88)


def test_a_dead_blind_has_two_parts():
    late = "Ann posts dead blind [$0.50 + $1]\n** Dealing down"
    hand = read(EIGHT88, "** Dealing down", late, "[$3]", "[$2]", "$6.25", "$6.75")
    assert (posts(hand)[2:], nets(hand)) == ([("post", 2, 1), ("dead-blind", 2, 0.5)], [-0.5, -3, 3.25])


def test_a_hand_run_twice_has_two_boards():
    hand = read(ALL_IN)
    assert (hand.boards, nets(hand)) == (("Kd4cJh2d3d", "Kd4cJhJs5d"), [-0.5, -1.75, -1.75])


def test_a_small_side_pot_that_is_cut_off_does_not_pass_for_rake():
    text = EIGHT88[: EIGHT88.index("Ann raises")].replace("$1,050.50", "$81") + (
        "Ann raises [$81]\nBen calls [$80.50]\nCy calls [$79]\n** Dealing flop ** [ Kd, 4c, Jh ]\n"
        "** Dealing turn ** [ 2d ]\n** Dealing river ** [ 3s ]\n** Summary **\nBen shows [ Qd, Qc ]\n"
        "Cy shows [ 9d, 9c ]\nAnn shows [ Ah, Kh ]\nAnn collected [ $237 ]\n"
    )
    assert "cut off" in read(text).reason
    assert nets(read(text + "Ann collected [ $2 ]\n")) == [-81, -80, 158]


def test_play_money_and_tournament_chips_are_not_dollars():
    assert read(EIGHT88, "Real Money", "Practice Play", "$", "").currency == "play"
    hand = read(EIGHT88, "Table Leeds", "Tournament #42 $5 + $0.50 - Table #3", "6.25", "6.50")
    assert (hand.tournament, hand.table, hand.table_size, hand.currency) == ("42", "3", 6, "")


def test_the_line_above_the_banner_may_be_missing():
    assert read(EIGHT88, "#Game No : 500000001\n", "") == read(EIGHT88)


def test_a_hand_whose_big_blind_is_declined_is_skipped():
    text = EIGHT88[: EIGHT88.index("Cy posts")] + "Cy folds\n** Summary **\nBen collected [ $0.50 ]\n"
    assert isinstance(read(text), Skipped)


def test_a_suit_in_an_unknown_word_is_named():
    assert "'4Eichel'" in read(EIGHT88, "Ah, Kh", "AHerz, KHerz", "Kd, 4c, Jh", "KKaro, 4Eichel, JHerz").reason


@pytest.mark.parametrize("skin", ["LuckyAcePoker.com", "888.de Snap Poker", "Harbour.casino"])
@pytest.mark.parametrize("opening", ["#Game No : 500000001\n", ""])
def test_a_skin_of_any_name_is_the_same_site(skin, opening):
    assert read(EIGHT88, "888poker", skin, "#Game No : 500000001\n", opening) == read(EIGHT88)
