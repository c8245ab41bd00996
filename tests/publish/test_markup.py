"""Markdown, code and mathematics reach a page as they were meant."""

from bs4 import BeautifulSoup

from regression_lab.publish.markup import markdown


def page(source):
    return BeautifulSoup(markdown(source), "html.parser")


def test_code_stays_text_whether_or_not_it_is_coloured():
    code = "if a < b: print('<i>$x$</i>')"
    python, plain = page(f"```python\n{code}\n```\n\n```\n{code}\n```").select("pre")
    assert python.text.strip() == plain.text.strip() == code
    assert python.select(".k")


def test_a_formula_is_not_read_as_markdown_and_keeps_its_comma():
    [formula] = page(r"So $a_1 * b_2 * c \lt d$, then").select("span.math")
    assert len(formula.select("msub")) == 2
    assert formula.text.endswith("<d,")


def test_a_matrix_has_its_rows():
    assert len(page(r"$$\begin{pmatrix} 1 \cr 2 \end{pmatrix}$$").select("mtr")) == 2


def test_a_mistyped_formula_is_marked_and_the_rest_survives():
    text = page(r"$\lamda$ and $\lambda$")
    assert text.select_one(".math-core-error").text == r"\lamda"
    assert text.math.text == "λ"
