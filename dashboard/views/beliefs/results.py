"""The views of the study's results, which were worked out in advance and come with the program."""

from html import escape

import pandas as pd
import streamlit as st

from theread.beliefs import report, wording
from theread.beliefs.report import READERS, Question
from theread.beliefs.trials import Findings
from theread.dashboard.views.beliefs import charts
from theread.dashboard.widgets.blocks import menu, note, section, switch, toolbar
from theread.dashboard.widgets.charts import show_chart
from theread.poker.hand import STREETS

_PROBES = {"linear": "Simple", "mlp": "Flexible"}
_STAGES = {"postflop": "After the flop", "preflop": "Before the flop"}
_PROBE = (
    "A probe is a small formula that is taught to read one fact from the numbers inside the network, and is then "
    "tested on other hands. A control gives the same probe something less than the trained network, "
    "which shows how much of the score is the probe's own work."
)
_METHODS = {
    "PCA": "It is the flat view that spreads the dots the most.",
    "t-SNE": "It bends the view to keep close dots close.",
    "UMAP": "It does much the same, by another rule.",
}
_COLOUR_MEANINGS = "Equity against a random hand", "The seat's made hand", "Share of Medium hands or better"
_GLOSSARY = {
    "The network": "It is a small transformer of GPT-2's design. It reads one seat's view of a hand as text, and "
    "learns only by predicting the next action, or the cards that an opponent turns out to hold.",
    "Bits": "They score a range by how much likelier it makes the real cards than a blind guess does. One bit is twice "
    "as likely, and two bits are four times.",
    "Probes": "The simple probe (Linear) is a weighted sum of the network's numbers, and the flexible one (MLP) has "
    "one hidden layer. Each is fitted on 63% of the hands, tuned on 12% and scored on the rest, in turns.",
    "r and R²": "r is the correlation of the probe's answer with the truth. R² is the share of the truth's variance "
    "that it explains.",
    "The posterior": "It is the learned model's range for the opponent, as the weights of eight categories of hand.",
    "Hand rank": "Common hands are thinned out, to that percentile of the classes' counts, so that always answering "
    "“pair” scores badly.",
    "Intervals": "Each ± and each band is a 95% interval for the luck of which hands were scored. Every network was "
    "trained once, so they leave out the luck of training.",
}


def show_reads(results: Findings) -> None:
    note(
        "At each decision we ask the network which cards the opponent will show, as it has practised on other hands. "
        "A guess is scored in bits: one bit makes the real cards twice as likely as a blind guess does."
    )
    sites = {"": "All"} | {site: site for site in report.sites(results)}
    table = report.largest(results, report.guesses(results, switch("Hands", sites, label_visibility="visible") or None))
    read = wording.read_after_flop(table, results)
    left, right = st.columns(2, gap="medium")
    with left:
        _finding("Who reads the opponent best?", wording.of_read(read))
        show_chart(charts.score_bars(table[table["street"] == "postflop"].drop(columns="lead"), report.BITS), 280)
        _key(table)
    with right:
        _finding("Street by street", wording.of_streets(table))
        lines = table[table["street"].isin(STREETS) & table["reads"].isin(["trained", "learned", "classic"])]
        lines = lines.drop(columns="lead")
        show_chart(charts.curves(lines, lines[:0], charts.along("street", "Street", STREETS), report.BITS), 340)
        counts = lines[lines["reads"] == "trained"].set_index("street")["n"]
        note(f"Decisions scored: {', '.join(f'{street} {n:,}' for street, n in counts.items())}.")
    note(
        f"The bars rest on {read['trained']['n']:,} decisions in {read['trained']['from_hands']:,} hands. Grey lines "
        f"and bands are 95% intervals. {wording.of_fixed_range(results)}"
    )


def show_probes(results: Findings) -> None:
    note(_PROBE)
    with toolbar("bottom"):
        question = _question()
        stage = switch("Decisions", _STAGES, label_visibility="visible") if question != report.RANK else "postflop"
        probe = switch("Probe", _PROBES, label_visibility="visible")
    found, shares = (
        report.largest(results, report.figures(results, question, stage, probe)),
        question.metric == "accuracy",
    )
    best, layers = found[found["best"]], found[~found["best"] & found["reads"].isin(["trained", "untrained"])]
    left, right = st.columns(2, gap="medium")
    with left:
        _finding("Beside the controls", wording.of_probe(question, report.by_reader(best)))
        show_chart(charts.score_bars(best, question.scale, shares), 90 + 34 * len(best))
        _key(best)
        note(f"Each bar rests on {best['n'].min():,} decisions, and the grey line is its 95% interval.")
    with right:
        _finding("Layer by layer", wording.of_layers(question, layers))
        steps = charts.along("layer", "Layers passed through")
        show_chart(charts.curves(layers, best[best["reads"] == "tokens"], steps, question.scale, shares), 380)
        note("The network works in steps, called layers. Before the first it has not yet looked at any card.")
    if shares:
        cells = report.confusion(results, question, stage, probe)
        _finding("Its mistakes", wording.of_confusion(cells))
        show_chart(charts.confusion_chart(cells), 440)
        note("Each row adds up to 100%. Point at a cell for its count, since a rare row rests on few decisions.")


def show_sizes(results: Findings) -> None:
    hands = charts.along_hands(report.sizes(results))
    left, right = st.columns(2, gap="medium")
    with left:
        table = report.guesses(results)
        table = table[(table["street"] == "postflop") & table["reads"].isin(["trained", "scripted", "learned"])]
        _finding("Reading the opponent", wording.of_sizes("Its guess at the opponent's cards", table, "bits"))
        show_chart(charts.curves(*_lines_and_levels(table.drop(columns="lead")), hands, report.BITS), 380)
        note(f"Each point rests on {table['n'].min():,} decisions after the flop.")
    with right:
        place, question = st.container(), _question()
        found = report.figures(results, question)
        best = found[found["best"] & found["reads"].isin(["trained", "scripted", "tokens"])]
        with place:
            _finding(
                "Inside the network",
                wording.of_sizes(f"A probe's reading of {question.subject}", best, question.metric),
            )
            show_chart(
                charts.curves(*_lines_and_levels(best), hands, question.scale, question.metric == "accuracy"), 380
            )
            note(f"Each point rests on {best['n'].min():,} decisions after the flop.")
    _key(pd.concat([table, best]))
    note("Each network went over its hands equally often, so one with more hands has also trained for longer.")


def show_steering(results: Findings) -> None:
    changes = report.steering(results)
    note(
        "Holding a fact is not the same as using it. So we push the numbers inside the network the way that a better "
        "or worse hand would, leave its cards as they are, and watch its chance of folding to a bet."
    )
    layers = sorted(set(changes["layer"]))
    layer = switch("Pushed after layer", layers, layers[-2:][0], label_visibility="visible")
    chosen = changes[changes["layer"] == layer]
    _finding("Does it act on its equity?", wording.of_steering(chosen))
    show_chart(charts.steering_chart(chosen, changes[["low", "high"]].abs().to_numpy().max()), 380)
    note(f"Each point rests on {chosen['n'].min():,} decisions that face a bet after the flop.")


def show_maps(results: Findings) -> None:
    sizes = report.sizes(results)
    with toolbar("bottom"):
        colouring = switch("Coloured by", list(report.COLOURINGS), label_visibility="visible")
        hands = switch("Hands learned from", {n: f"{n:,}" for n in sizes}, sizes[-1], label_visibility="visible")
    maps, layer = report.map_points(hands, colouring)
    meaning = dict(zip(report.COLOURINGS, _COLOUR_MEANINGS, strict=True))[colouring]
    note(
        f"Each dot is one of {len(maps['PCA']):,} decisions after the flop. Dots lie together where the "
        f"{results['model']['width']} numbers inside the network, after layer {layer}, are alike. The colours played "
        "no part in placing them, so a patch of one colour is something that the network tells apart."
    )
    for column, (method, points) in zip(st.columns(len(maps)), maps.items(), strict=True):
        with column:
            _finding(method, f"{_METHODS[method]} {wording.of_map(points)}")
            show_chart(charts.map_chart(points, meaning), 400)
    note("In t-SNE and UMAP the distance from one cluster to another means little.")


def show_details(results: Findings) -> None:
    for term, meaning in _GLOSSARY.items():
        st.html(f'<p class="tr-sentence"><b>{escape(term)}.</b> {escape(meaning)}</p>')
    section("Every probe beside its controls")
    probe = switch("The controls' probe", _PROBES, label_visibility="visible")
    table = report.beside_controls(results, results["kept_source"], probe).fillna("")
    st.dataframe(
        table, hide_index=True, height="content", column_config={"Measure": st.column_config.Column(width=255)}
    )
    note(results["credit"])


def _question() -> Question:
    return menu("What the probe is asked", {question: question.title for question in report.QUESTIONS}, width=340)


def _finding(title: str, sentence: str) -> None:
    section(title)
    shown = sentence.replace(" -", " −").replace(" ±", "\N{NO-BREAK SPACE}±")
    st.html(f'<p class="tr-sentence">{escape(shown)}</p>')


def _key(table: pd.DataFrame) -> None:
    present = set(table["reads"])
    st.html(charts.key_html((name, wording.MEANINGS[reads]) for reads, name in READERS.items() if reads in present))


def _lines_and_levels(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return table[table["reads"] == "trained"], table[table["reads"] != "trained"]
