"""Summaries and hands of made-up tournaments, in the sites' layouts."""


def winamax(won="", place=14, played="41min 7s", buy_in="4.50€ + 0.50€", players=120, pool="540€", more=""):
    return f"""Winamax Poker - Tournament summary : Night Owl (late)(4401) - Late Registration
Player : Ann
Buy-In : {buy_in}
Registered players : {players}
{more or "Mode : ttType : normal"}
Levels : Levels : [{"50-100:0:180:holdem-no-limit," * 60}]
Prizepool : {pool}
Tournament started 2025/02/03 20:15:00 UTC
You played {played}
You finished in {place}th place
{won and f"You won {won}"}
"""


STARS = """PokerStars Tournament #7001, No Limit Hold'em
Buy-In: $1,000.00/$50.00 USD
4 players
Total Prize Pool: $4000.00 USD
Tournament started 2025/02/03 21:00:00 CET [2025/02/03 15:00:00 ET]
Tournament finished 2025/02/03 21:40:00 CET [2025/02/03 15:40:00 ET]
  1: Cy, the (best) (Peru), $2,600.00 (65%)
  2: Ann (Korea, Republic of), $1,400.00 (35%)
  3: Ben (Chad),
  4: Dee (Fiji),

You finished in 2nd place (eliminated at hand #903).
"""
EIGHT88 = """***** Cassava Tournament Summary *****
Tournament ID: 5501
Buy-In: 2,70 € + 0,30 €
Ann finished 7/1,310 and won 1 041,20 €
"""
GG = """Tournament #6601, Owls, Larks $10.80 [Turbo], Hold'em No Limit
Buy-in: $5+$0.8+$5
2,140 Players
Total Prize Pool: $21,400
Tournament started 2025/02/03 19:30:00
88th : Hero, $31.5
You finished the tournament in 88th place.
You made 2 re-entries and received a total of $31.5.
"""


def shove(number, stacks, after="", tournament=7001, price="$1000+$50 USD", size=6, heads=None):
    """The last of the seats is all in from the big blind, and loses to the one before. The others fold."""
    *others, winner, loser = names = list(stacks)
    lost, count = min(stacks[loser], stacks[winner]), len(names)
    seats = [
        f"Seat {seat}: {name} ({stacks[name]} in chips{f', ${heads[name]} bounty' if heads else ''})"
        for seat, name in enumerate(names, 1)
    ]
    return "\n".join(
        [
            f"PokerStars Hand #{number}: Tournament #{tournament}, {price} Hold'em No Limit - Level I (10/20) - "
            f"2025/02/03 15:{number % 60:02}:00 ET",
            f"Table '{tournament} 1' {size}-max Seat #{max(count - 2, 1)} is the button",
            *seats,
            f"{winner}: posts small blind 10",
            f"{loser}: posts big blind 20",
            "*** HOLE CARDS ***",
            f"Dealt to Ann [{ {winner: 'As Ah', loser: 'Ks Kh'}.get('Ann', '7d 2c') }]",
            *(f"{name}: folds" for name in others),
            f"{winner}: raises {lost - 20} to {lost}" + " and is all-in" * (lost == stacks[winner]),
            f"{loser}: calls {lost - 20}" + " and is all-in" * (lost == stacks[loser]),
            "*** FLOP *** [3c 8d 9h]\n*** TURN *** [3c 8d 9h] [4s]\n*** RIVER *** [3c 8d 9h 4s] [Jd]",
            "*** SHOW DOWN ***",
            f"{winner}: shows [As Ah] (a pair of Aces)",
            f"{loser}: shows [Ks Kh] (a pair of Kings)",
            f"{winner} collected {2 * lost} from pot",
            *after.splitlines(),
            f"*** SUMMARY ***\nTotal pot {2 * lost} | Rake 0\nBoard [3c 8d 9h 4s Jd]",
            *(f"Seat {seat}: {name} folded before Flop (didn't bet)" for seat, name in enumerate(others, 1)),
            f"Seat {count - 1}: {winner} (small blind) showed [As Ah] and won ({2 * lost}) with a pair of Aces",
            f"Seat {count}: {loser} (big blind) showed [Ks Kh] and lost with a pair of Kings\n\n\n",
        ]
    )


# These are the hands of STARS, with Cy's name made plain.
HANDS = [
    shove(901, {"Ben": 1500, "Cy": 1500, "Ann": 1500, "Dee": 1500}, "Dee finished the tournament in 4th place"),
    shove(902, {"Ann": 3000, "Cy": 1500, "Ben": 1500}, "Ben finished the tournament in 3rd place"),
    shove(
        903,
        {"Cy": 3000, "Ann": 3000},
        "Ann finished the tournament in 2nd place and received $1,400.00.\n"
        "Cy wins the tournament and receives $2,600.00 - congratulations!",
    ),
]
