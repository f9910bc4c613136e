"""The characters of an equation as LaTeX. One that has no command stays as it is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: f"\\{entry[1:]}" for entry in table.split()}


SYMBOLS = _commands(
    """
    αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu ξxi
    πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega
    ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
    ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∙cdot ∗ast *ast ⋆star ∘circ •bullet ⊕oplus ⊖ominus ⊗otimes ⊙odot †dagger
    ∩cap ∪cup ∧wedge ∨vee ∖setminus ¬neg ∀forall ∃exists ∄nexists ∅emptyset ∴therefore ∵because
    ≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ≡equiv ≅cong ≃simeq ∼sim ~sim ∝propto ≪ll ≫gg ≺prec ≻succ ≜triangleq
    ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊥perp ⊤top ∥parallel ∣mid ⊢vdash ⊨models
    →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ↑uparrow ↓downarrow
    ⟶longrightarrow ⟵longleftarrow ⟹Longrightarrow ⟺Longleftrightarrow ⇌rightleftharpoons
    ∞infty ∂partial ∇nabla ℏhbar ℓell ℵaleph ℘wp ∠angle △triangle □square √surd …ldots ⋯cdots ⋮vdots ⋱ddots
    ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ∰oiiint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge
    ⨁bigoplus ⨂bigotimes ⨀bigodot ⨄biguplus
    ⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟦llbracket ⟧rrbracket ‖Vert
    {{ }} ## $$ %% && __ \\backslash
    """
) | {
    "\u2329": r"\langle",
    "\u232a": r"\rangle",
    "−": "-",
    "′": "'",
    "″": "''",
    "`": "'",
    "ⅆ": "d",
    "ⅇ": "e",
    "ⅈ": "i",
    "ℎ": "h",
    "°": r"{}^{\circ}",
    "^": r"\hat{}",
    **dict.fromkeys("\u200b\u2061\u2062\u2063\u2064", ""),  # invisible operators
}
FUNCTIONS = frozenset(
    re.findall(
        r"\w+",
        "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth "
        "exp log ln lg lim liminf limsup min max inf sup det dim ker deg gcd arg hom Pr",
    )
)

_ALPHABETS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BOLD": "boldsymbol"}
_LETTERLIKE = "ℂℍℕℙℚℝℤℬℰℱℋℐℒℳℛ"
_IN_TEXT = str.maketrans(
    {character: f"\\{character}" for character in "{}#$%&_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": "'"}
    | {"<": r"\textless{}"}
)
# Cyrillic, Arabic, Chinese and the like have no maths letters. A space counts only between words.
_PIECE = re.compile(r"([\u0400-\u1cff\u3001\u3002\u3040-\ud7ff\uff00-\uffef]+)|((?<=[\w,])\s+(?=\w))|(\S)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_LONGEST_COMMAND = 24


def math_text(text: str) -> str:
    return joined(
        upright_text(words) if words else r"\;" if space else _character(character)
        for words, space, character in _PIECE.findall(text)
    )


def upright_text(text: str) -> str:
    return rf"\text{{{text.translate(_IN_TEXT)}}}" if text else ""


def joined(pieces: Iterable[str]) -> str:
    r"""Join LaTeX, keeping `\pi` and `r` from becoming `\pir`."""
    result: list[str] = []
    for piece in filter(None, pieces):
        if result and piece[0].isalnum() and _ENDS_IN_COMMAND.search(result[-1][-_LONGEST_COMMAND:]):
            result.append(" ")
        result.append(piece)
    return "".join(result)


@lru_cache(maxsize=1024)
def _character(character: str) -> str:
    """Return a character as LaTeX. PowerPoint stores letters in Unicode's italic, bold or script alphabets."""
    name = unicodedata.name(character, "")
    if not (character in _LETTERLIKE or "\U0001d400" <= character <= "\U0001d7ff"):
        return SYMBOLS.get(character, character)
    base = unicodedata.decomposition(character).rpartition(" ")[2]
    letter = _character(chr(int(base, 16))) if base else character
    command = next((command for word, command in _ALPHABETS.items() if word in name), None)
    return f"\\{command}{{{letter}}}" if command else letter
