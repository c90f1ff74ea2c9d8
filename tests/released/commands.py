"""Runs the command line on simulated hands, and returns what it did as plain data."""

import csv
import gzip
import io
import json
import re
import shlex
import shutil
import sys
import tomllib
from collections import Counter
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet

from tests.released import internals
from theread.cli import main

INPUTS = Path(__file__).with_name("inputs")
SESSIONS, VARIED, ODDITIES = (f"simulated-{name}.phhs" for name in ("sessions", "varied", "oddities"))
HAND = "Simulated:100000003"
AMOUNTS = ("big_blind", "pot", "rake", "net", "all_in_ev")
FILTERS = (
    "--site 'Simulated club'", "--game short-plo5", "--stake 'NL 0.25/0.50 USD'", "--money 'simulated USD'",
    "--table-size 2", "--pot-type 3-bet", "--since 2025-04-03", "--until 2025-01-02", "--min-pot 60", "--max-pot 2",
    "--player TidyOtter", "--opponent TurboBadger", "--position BTN", "--min-stack 120", "--max-stack 100",
    "--cards TT+,AKs", "--cards Ah", "--chance three_bet", "--took vpip", "--showdown", "--no-showdown", "--all-in",
    "--no-all-in", "--player TidyOtter --position BB --opponent Hero",
)  # fmt: skip
WRONG_CALLS = (
    "hands --game chess", "hands --since yesterday", "hands --player Nobody", "hands --cards XX", "results --by age",
    "player Nobody", "withdraw 99", "tag Nowhere:1 review", "hero Nobody", "link Hero Nobody", "model other",
    "import absent.phhs", "read absent.phhs", "equity AhKh", "equity AhKh AhQh", "equity AA KK --board Ah",
    "export out.txt", "export out.csv --mask", f"export {SESSIONS}", "fit --from-scratch", "leaks --train --hands 5",
    "bot match --against nobody", "bot match --game chess", "bot match --without luck",
    f"beliefs probe {SESSIONS} --stored", "no-such-command",
)  # fmt: skip
BOT = """
class PotWithAces:
    def __call__(self, hole, spot, raise_range):
        if raise_range and any(card // 4 == 12 for card in hole):
            return "raise", spot.bet + 2 * spot.to_call + spot.pot
        return "call" if spot.required_equity < 0.3 else "fold"
"""


def printed(line, db="study.db", typed=""):
    """Return the exit code and the standard output of one command line."""
    out = io.StringIO()
    with (
        patch.object(sys, "argv", ["theread", "--db", db, *shlex.split(line)]),
        patch.object(sys, "stdin", io.StringIO(typed)),
        patch(internals.DATA_FOLDER, lambda: Path("data")),
        redirect_stdout(out),
        redirect_stderr(io.StringIO()),
    ):
        try:
            main()
        except SystemExit as ended:
            return ended.code or 0, out.getvalue()
    return 0, out.getvalue()


def run(line, db="study.db"):
    code, out = printed(f"{line} --json", db)
    objects = [out] if out.startswith("{\n") else out.splitlines()  # `bot measure` indents its one object.
    return {"code": code, "lines": [json.loads(text) for text in objects]}


def run_all(*lines, db="study.db"):
    return {line: run(line, db) for line in lines}


def prepare(folder):
    """Unpack the inputs into the folder, and import two of them into the database that every part starts from."""
    with chdir(folder):
        for packed in INPUTS.glob("*.phhs.gz"):
            Path(packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
        assert run(f"import {SESSIONS} {VARIED} --workers 1")["code"] == 0


@contextmanager
def copy_of(prepared, folder):
    with chdir(shutil.copytree(prepared, folder, dirs_exist_ok=True)):
        yield


def flags():
    """Describe every command with its flags and arguments, keyed so that a later version may add some."""

    def describe(path, command):
        found, place = {}, 0
        for parameter in command.params:
            facts = {name: getattr(parameter, name) for name in ("required", "nargs", "multiple", "envvar")}
            facts["takes a value"] = not getattr(parameter, "is_flag", False)
            facts["default"] = None if parameter.default is None else str(parameter.default)
            if parameter.param_type_name == "argument":
                found[f"argument {(place := place + 1)}"] = facts
            else:
                found |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], facts)
        offered = re.findall(r"[\w-]+(?:\|[\w-]+)+", printed(f"{path} --help")[1])
        yield (
            f"theread{path}",
            found | {"choices": dict.fromkeys("|".join(offered).split("|") if offered else (), True)},
        )
        for name, inner in getattr(command, "commands", {}).items():
            yield from describe(f"{path} {name}", inner)

    return dict(describe("", internals.root_command()))


def listings():
    found = run_all(
        "hands --limit 120", "players", "players --position BB --limit 3", "stats",
        "stats --player TidyOtter", "results", "results --player TidyOtter --since 2025-03-01",
        *(f"results --by {group}" for group in ("money", "all", "position", "stake", "day", "cards")),
        "decisions --player Hero --showdown", "decisions --site 'Simulated club'",
        "imports", "hero", "model", "check", "replay --workers 1",
    )  # fmt: skip
    for options in FILTERS:
        passed = run(f"hands {options}")
        found[f"ids of hands {options}"] = passed | {"lines": [hand["id"] for hand in passed["lines"]]}
    return found | {f"wrong: {line}": run(line) for line in WRONG_CALLS}


def changes():
    """Run the commands that change a database. Each is numbered, since some come twice."""
    hands = Path(SESSIONS).read_text(encoding="utf-8").split("\n\n")
    new, broken = (hand.replace("10000000", "20000000") for hand in hands[1:3])
    Path("more.phhs").write_text("\n\n".join([hands[0], new, broken.replace("p3 f", "p4 f")]), encoding="utf-8")
    few = "players --limit 4 --site Simulated"
    lines = (
        "import more.phhs --label More --no-replay", "imports", "model", "replay --workers 1", "withdraw 2", "imports",
        "hero TidyOtter", "results", "hero SoberHeron --add", "hero --auto",
        "link TidyOtter ChartWalrus GraniteGnome", few, "unlink GraniteGnome", few,
        f"tag {HAND} review Bluff --note 'Too thin?'", f"tag {HAND} bluff --remove", "hands --tag review",
        "model classic", "decisions --tag review", "replay --workers 1", "decisions --limit 60", "model learned",
        "replay --rebuild --workers 1", "decisions --tag review", "check",
    )  # fmt: skip
    with patch(internals.LINK_GUARD):  # The release linked names that had sat together, and such links are stored.
        found = {f"{place} {line}": run(line) for place, line in enumerate(lines, 10)}
    found["backup"] = run("backup all.jsonl.gz")
    heading, *events = map(json.loads, gzip.decompress(Path("all.jsonl.gz").read_bytes()).splitlines())
    found["backup's file"] = {
        "format": heading["format"],
        "events": heading["events"],
        "keys": dict.fromkeys(events[0], True),
        "names": Counter(event["name"] for event in events),
    }
    restored = ("restore all.jsonl.gz --no-replay", "hero", f"tag {HAND}", few, "check", "restore ./all.jsonl.gz")
    found |= {f"restored: {line}": run(line, "restored.db") for line in restored}
    found["not a database"] = run("hands", SESSIONS)
    found["demo"] = run("demo --no-serve")
    for line in found["demo"]["lines"]:
        line["database"] = Path(line["database"]).name
    return found


def exports():
    found = {}
    for table in ("hands", "seats", "decisions", "players"):
        options = f"--table {table} --site Simulated --min-pot 60"
        found |= run_all(f"export {table}.csv {options}", f"export {table}.parquet {options}")
        with Path(f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [{name: _cell(name, text) for name, text in row.items()} for row in csv.DictReader(file)]
        stored = pyarrow.parquet.read_table(f"{table}.parquet")
        found[f"{table}.csv"] = rows
        found[f"{table}.parquet"] = {"types": {f.name: str(f.type) for f in stored.schema}, "rows": stored.to_pylist()}
    found |= run_all("export club.phhs --site 'Simulated club'", "export masked.phhs --mask --min-pot 60")
    found |= run_all(f"import {ODDITIES} --no-replay", "export odd.phhs", db="odd.db")
    _number_the_masks(Path("masked.phhs"))
    files = ("club.phhs", "masked.phhs", "odd.phhs")
    return found | {name: list(tomllib.loads(Path(name).read_text(encoding="utf-8")).values()) for name in files}


def _number_the_masks(path):
    """The release counted its made-up names from 1, which merged strangers. Who sat where must still be the same."""
    numbers, text = {}, path.read_text(encoding="utf-8")
    text = re.sub(r"Player \w+", lambda name: f"Player {numbers.setdefault(name[0], len(numbers) + 1)}", text)
    path.write_text(text, encoding="utf-8")


def _cell(name, text):
    """Read a fraction as a number, so that its last digits may differ. Amounts stay as they were written."""
    return float(text) if name not in AMOUNTS and re.fullmatch(r"-?\d+\.\d+|-?[\d.]+e-\d+", text) else text


def calculations():
    hands = Path(SESSIONS).read_text(encoding="utf-8").split("\n\n")
    Path("two.phhs").write_text("\n\n".join(hands[1:3]), encoding="utf-8")
    Path("one.phhs").write_text(hands[2], encoding="utf-8")
    return run_all(
        "read two.phhs", "read one.phhs --model classic", "read one.phhs --player TidyOtter",
        "equity AhKh QsQd", "equity KsQd TT+,AQs+,A5s:0.25 --board Kh7d2c --dead As",
        "equity AhKh QsQd 7c8c --board 2h9hTc", "equity AhKh 6s6d --game short-deck --board 7h8h9c",
        "equity AsAd2s3d KhKcQhJc --game omaha-hilo --board 4s8dKd",
        "equity AsAdKsQd9h 8h7h6c5c4d --game omaha5 --board 2s8dKd",
        "equity AA,KK 22+,AJs+ random --trials 200000 --seed 3", "equity AhKh random random random",
        "equity AsAdKsQd random --game omaha --trials 100000",
        "equity AsAdKsQd9h random --game short-plo5 --trials 100000",
    )  # fmt: skip


def briefly(*lines):
    """The hold'em bot is far slower than the release's was, so it is given less to do than the recordings had."""
    less = {"replay": " --hands 40", "match": " --deals 40"}
    return {line: run(line if "plo5" in line else line + less[line.split()[1]]) for line in lines}


def studies():
    found = run_all(
        "player TurboBadger", "player TidyOtter --model classic --since 2025-03-01",
        "leaks --site Simulated --workers 1", "audit",
    ) | briefly("bot replay --workers 1")  # fmt: skip
    found["restore answers"] = run(f"restore {shlex.quote(str(INPUTS / 'simulated-answers.jsonl.gz'))}", "answers.db")
    found["leaks --train"] = run("leaks --train", "answers.db")
    fitting = ("fit", "model", "replay --workers 1", "decisions --limit 60", "fit --reset")
    return found | {f"fitted: {line}": run(line) for line in fitting}


def train():
    """Answer two spots. They are dealt at random, so only the choices on offer and the count of answers are kept."""
    code, out = printed("train --spots 2 --street river --facing-bet", typed="f\nc\n")
    answered = run("leaks --train")["lines"][0]["n"]
    return {"train": {"code": code, "prompts": out.count("[f]old, [c]all"), "answers": answered}}


def matches():
    Path("mine.py").write_text(BOT, encoding="utf-8")
    found = briefly(
        *(
            f"bot match --game {game} {options}"
            for game in ("holdem", "short-plo5")
            for options in (
                "--against rules --deals 3000 --seed 1", "--against folder --deals 300 --seed 2",
                "--against mine.py:PotWithAces --deals 1000 --seed 3",
            )
        ),
        "bot match --against rock --without q-net --without mixing --deals 1000",
        "bot match --against tight --seats 6 --deals 200", "bot match --against clone:TurboBadger --deals 100",
        "bot match --deals 40 --store", "bot measure --game short-plo5 --deals 200",
    )  # fmt: skip
    return found | {"imports": run("imports")}


def learning():
    """Run the commands that train, at the smallest sizes. Their figures are noise, so they show only their keys."""
    lines = (
        "beliefs train --size tiny --hands 200 --out run",
        "beliefs probe --checkpoint run --decisions 300 --seeds 1",
        "bot learn --game short-plo5 --scale 0.0005 --folder learned --workers 1",
    )
    return {f"learning: {line}": run(line) for line in lines}
