import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from docsluice.readers.office.omml import inline_math, latex
from tests.readers.office.packages import root
from tests.support import rendered


def m(name, *parts, **settings):
    """A structure with its properties. A part is XML, or (name, content), where bare text becomes a run."""
    properties = "".join(f'<m:{key} m:val="{value}"/>' for key, value in settings.items())
    inside = "".join(part if isinstance(part, str) else f"<m:{part[0]}>{xml(part[1])}</m:{part[0]}>" for part in parts)
    return f"<m:{name}><m:{name}Pr>{properties}</m:{name}Pr>{inside}</m:{name}>"


def r(text, **settings):
    return m("r", f"<m:t>{escape(text)}</m:t>", **settings)


def xml(content):
    return content if content.startswith("<") else r(content)


def equation(content, tag="m:oMath"):
    return etree.fromstring(root(tag, content))


HALF = m("f", ("num", "1"), ("den", "2"))
EQUATIONS = {
    r"\frac{1}{2}": HALF,
    r"\binom{n}{k}": m("d", ("e", m("f", ("num", "n"), ("den", "k"), type="noBar"))),
    r"\pi r^{2}": r("𝜋") + m("sSup", ("e", "𝑟"), ("sup", "2")),
    r"x_{i}^{n+1}": m("sSubSup", ("e", "x"), ("sub", "i"), ("sup", "n+1")),
    r"{x_{i}}^{2}": m("sSup", ("e", m("sSub", ("e", "x"), ("sub", "i"))), ("sup", "2")),
    r"{}_{6}^{14}C": m("sPre", ("sub", "6"), ("sup", "14"), ("e", "C")),
    r"\sqrt{x}": m("rad", ("deg", "2"), ("e", "x"), degHide="1"),
    r"\sqrt[3]{x}": m("rad", ("deg", "3"), ("e", "x")),
    r"\sum_{i=1}^{\infty} a": m("nary", ("sub", "i=1"), ("sup", "∞"), ("e", "a"), chr="∑"),
    r"\int f": m("nary", ("sub", ""), ("sup", ""), ("e", "f")),
    r"[a;b)": m("d", ("e", "a"), ("e", "b"), begChr="[", sepChr=";"),
    r"\left\langle\frac{1}{2}\right\rangle": m("d", ("e", HALF), begChr="⟨", endChr="⟩"),
    r"\left(\begin{matrix} a & b \\ c & d \end{matrix}\right)": m(
        "d", ("e", m("m", m("mr", ("e", "a"), ("e", "b")), m("mr", ("e", "c"), ("e", "d"))))
    ),
    r"\left\{\begin{aligned} x&=1 \\ y&=2 \end{aligned}\right.": m(
        "d", ("e", m("eqArr", ("e", "x&=1"), ("e", "y&=2"))), begChr="{", endChr=""
    ),
    r"a=b\qquad (1)": m("eqArr", ("e", "a=b#(1)")),
    r"\sin x": m("func", ("fName", r("sin", sty="p")), ("e", "x")),
    r"\operatorname{sgn}x": m("func", ("fName", r("sgn", sty="p")), ("e", "x")),
    r"\lim_{n\rightarrow 0}a": m("func", ("fName", m("limLow", ("e", "lim"), ("lim", "n→0"))), ("e", "a")),
    r"\overset{k}{=}": m("limUpp", ("e", "="), ("lim", "k")),
    r"\hat{x}\vec{v}": m("acc", ("e", "x")) + m("acc", ("e", "v"), chr="\u20d7"),
    r"\overline{AB}\underline{c}": m("bar", ("e", "AB"), pos="top") + m("bar", ("e", "c")),
    r"\underbrace{a+b}_{n}": m("limLow", ("e", m("groupChr", ("e", "a+b"))), ("lim", "n")),
    r"\boxed{x}y": m("borderBox", ("e", "x")) + m("box", ("e", "y")) + m("phant", ("e", "z"), show="0"),
    r"\mathbb{R}\mathbb{N}\mathbf{v}\boldsymbol{x}": r("R", scr="double-struck") + r("ℕ") + r("v", sty="b") + r("𝒙"),
    r"\text{利润率}=5\%\text{ if a\_b}": r("利润率=5%") + r(" if a_b", nor="1"),
    r"net\;pay\leq\$3": r("net pay ≤ $3"),
    "ac": f"{r('a')}<w:del>{r('b')}</w:del><w:ins>{r('c')}</w:ins><m:r><w:del><m:t>d</m:t></w:del></m:r>",
}


@pytest.mark.parametrize("expected", EQUATIONS)
def test_latex(expected):
    assert latex(equation(EQUATIONS[expected])) == expected


def test_equations_of_one_paragraph_keep_their_lines():
    paragraph = equation(m("oMath", r("a=1")) + m("oMath", r("b=2")), "m:oMathPara")
    assert latex(paragraph) == r"\begin{gathered} a=1 \\ b=2 \end{gathered}"


def test_empty_equation_leaves_no_dollar_signs():
    assert inline_math(equation("")).text == ""


@pytest.mark.parametrize("name", ["d", "rad", "sSup", "func", "eqArr", "acc", "limLow", "nary"])
def test_deepest_nesting_that_the_limit_allows(name):
    content = r("x")
    for _ in range(97):
        content = m(name, ("e", content))
    assert "x" in latex(equation(content))


@given(st.text("ab \\{}$%&#_^~`<>[]()/!:中π", max_size=20), st.booleans())
def test_typed_text_breaks_neither_the_latex_nor_the_page(text, is_normal_text):
    formula = latex(equation(r(text, nor=int(is_normal_text))))
    bare = re.sub(r"\\.", "", formula)
    assert bare.count("{") == bare.count("}")
    assert not set(bare) & set("$%&#\\")
    assert rendered(f"${formula}$").p.find() is None
