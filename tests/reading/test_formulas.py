import re

import pytest

from tests.support.reading import is_one_version, texts

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


def read(markup):
    return texts(f"<p>It is {markup} now.</p>")[0].removeprefix("It is ").removesuffix(" now.")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (HALF, "1/2"),
        (f"<mn>1</mn>{HALF}", "1 1/2"),
        (f"{HALF}<mi>x</mi>", "1/2 x"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", "(a+1)/2"),
        ("<mfrac><mi>a</mi><mrow><mi>b</mi><mi>c</mi></mrow></mfrac>", "a/(bc)"),
        ("<mfrac><mi>km</mi><mi>h</mi></mfrac>", "km/h"),
        ("<msqrt><mn>2</mn></msqrt>", "√2"),
        ("<mroot><mn>8</mn><mn>3</mn></mroot>", "³√8"),
        ("<msup><mn>10</mn><mrow><mo>−</mo><mn>6</mn></mrow></msup>", "10⁻⁶"),
        ("<msup><mn>2</mn><mi>n</mi></msup>", "2^n"),
        (f"<msup>{HALF}<mn>2</mn></msup>", "(1/2)²"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i²"),
        ("<mn>4</mn><mphantom><mn>0</mn></mphantom>", "4"),
        ("<semantics><mn>5</mn><annotation>5</annotation></semantics>", "5"),
    ],
)
def test_mathml_keeps_its_sense_on_one_line(markup, text):
    assert read(f"<math>{markup}</math>") == text


@pytest.mark.parametrize(
    "markup",
    [
        '<span class="katex"><span class="katex-html"><span class="mord">5</span></span></span>',
        '<mjx-container><mjx-math aria-hidden="true">5</mjx-math>'
        "<mjx-assistive-mml><math><mn>5</mn></math></mjx-assistive-mml></mjx-container>",
        '<span class="MathJax_Preview">5</span><span class="MathJax"><nobr>5</nobr>'
        '<span><math><mn>5</mn></math></span></span><script type="math/tex">5</script>',
        '<script type="math/tex">5</script>',
        "<m:math><m:mn>5</m:mn><m:annotation>5</m:annotation></m:math>",
        '<span><span><math><mn>5</mn></math></span><span aria-hidden="true">5</span></span>',
        '<img class="latex" alt="5" src="/l.png">',
    ],
)
def test_a_typeset_formula_is_read_once(markup):
    assert read(markup) == "5"


@pytest.mark.parametrize(
    "markup",
    [
        "<math><mover><mn>{}</mn><mo>¯</mo></mover></math>",
        '<math><mfrac linethickness="0"><mn>9</mn><mn>{}</mn></mfrac></math>',
        '<span class="katex"><span class="mfrac"><span>{}</span><span>1</span></span></span>',
        '<mjx-container><svg><path data-c="3{}"/></svg></mjx-container>',
        '<img alt="\\frac1{}" src="/a.png">',
        '<img src="/math/{}.png">',
    ],
)
def test_one_that_cannot_be_read_leaves_a_mark_of_its_own(markup):
    assert re.fullmatch(r"⟦formula \w+⟧", read(markup.format(2)))
    assert not is_one_version(f"<p>It is {markup.format(2)}.", f"<p>It is {markup.format(3)}.")


@pytest.mark.parametrize(
    "markup",
    [
        '$149<span style="vertical-align: text-top">95</span>',
        '$149<span style="position: relative; top: -.4em">95</span>',
        "<style>.p b + i { vertical-align: 6px }</style><span class=p><b>$149</b><i>95</i></span>",
        '<span class="whole">$149</span><span class="fraction">95</span>',
        "$149<small>95</small>",
    ],
)
def test_cents_do_not_join_the_dollars(markup):
    assert read(markup) == "$149⁹⁵"


def test_a_number_that_markup_only_splits_stays_whole():
    assert read('<span class="c1">$10</span><span class="c1">00</span>') == "$1000"
    assert read('<span style="vertical-align: top">30</span> days') == "30 days"


def test_cents_before_a_currency_sign():
    assert read('149<span class="cents">95</span> <b>€</b>') == "149⁹⁵ €"


def test_a_fraction_does_not_join_the_number_before_it():
    assert texts("<p>Take 1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> mg.") == [
        "Take 1 1/2 mg."
    ]
