"""Translate a formula from the Unicode that docstrings use into LaTeX.

Only known symbols pass, so no text of a module can become a LaTeX command, or through one markup.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

_RELATIONS = {
    "=": "=", "≠": r"\neq", "≈": r"\approx", "<": "<", ">": ">", "≤": r"\leq", "≥": r"\geq", "∈": r"\in",
    "⊂": r"\subset", "→": r"\to", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow",
    "⪯": r"\;\preceq\;", "⪰": r"\;\succeq\;", "⊥": r"\;\perp\;",
}  # fmt: skip
_SIGNS = {"+": "+", "−": "-", "-": "-", "±": r"\pm"}
_OPERATORS = {"·": r"\cdot", "×": r"\times", ",": ",", ";": r"\text{;}\;", ":": r"\text{:}\;"}
_SYMBOLS = {"…": r"\ldots", "∇": r"\mathrm{∇}"} | {symbol: symbol for symbol in "⋯∂∞′°!𝟙"}
_FENCES = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "‖": "‖", "|": "|"}
_FENCE_NAMES = {
    "{": r"\{", "}": r"\}", "⟨": r"\langle", "⟩": r"\rangle", "‖": r"\Vert", "|": r"\vert",
}  # fmt: skip

GAP = r"\quad"  # two spaces or more, which part two formulas on one line
SUBSCRIPT = "[₀-₎ₐ-ₜᵢ-ᵪⱼ]+|(?<![a-z]{2})_[A-Za-z0-9]"  # but not the underscore of a name such as ky_fan
SUPERSCRIPT = "[⁰¹²³⁴-⁾ⁱⁿᵀᴴᵏᵈᵐᵖ]+"
_MARKUP = re.compile(r"\\[A-Za-z]+|[{}_^ ]")
_FUNCTIONS = re.compile("sin|cos|det|diag|max|min|mean")
# A line may break before each of these kinds of atom, if more than so many symbols precede it.
_BREAKS_AFTER = {"relation": 4, "sign": 6, "slash": 6}

_TOKEN = re.compile(
    rf"""(?P<gap>\ {{2,}}) | (?P<space>\ )
      | (?P<sub>{SUBSCRIPT})
      | (?P<sup>{SUPERSCRIPT})
      | (?P<number>\d+(?:\.\d+)?)
      | (?P<word>Var | [a-z]{{3,}}(?!ᵀ) | (?:fl|if|of|is|or|at|to|in|on|by|as)\b
          | tr(?=\(|\ [^=≠<>≤≥+−]))  # a trace has an operand, and in u + tr it is t times r
      | (?P<other>.\u0302?)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class NotAFormula(ValueError):
    """The text has a symbol that is not known here, or brackets that do not match."""


@dataclass
class _Atom:
    """One symbol or one bracketed group, with its scripts."""

    kind: str  # relation, sign, operator, slash, root, sum, word, space, gap, or factor
    latex: str = ""
    inside: str = ""  # of round brackets, which a fraction or a root makes needless
    scripts: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.latex + "".join(f"{mark}{{{script}}}" for mark, script in self.scripts.items())


def pieces(formula: str, display: bool = False) -> list[str]:
    """The LaTeX of a formula, cut wherever a line may break. In a display, a slash becomes a fraction."""
    if re.search(r"[a-z]{2}[._][a-z]{2}", formula):
        raise NotAFormula(f"{formula} is code")
    if not formula.strip():
        raise NotAFormula("it is blank")
    formula = re.sub(r"(?<=[+−≥≤=] )…", "⋯", formula.strip())
    atoms = _group(list(_TOKEN.finditer(formula))[::-1], "", display)
    cut: list[list[_Atom]] = [[]]
    for atom in atoms:
        size = len(_MARKUP.sub("", " ".join(map(str, cut[-1]))))
        if atom.kind in _BREAKS_AFTER and size > _BREAKS_AFTER[atom.kind]:
            cut.append([_Atom("factor", "{}")])  # with a left operand, the sign keeps its spacing
        cut[-1].append(atom)
        if atom.kind == "gap":
            cut.append([])
    return [latex for piece in cut if (latex := " ".join(_spaced(piece)))]


def is_relation(text: str) -> bool:
    """Whether all of a text is a formula that relates two sides, with no word in it but a function's name."""
    if _RELATIONS.keys().isdisjoint(text) or re.search("[a-z]{3}", _FUNCTIONS.sub("", text)):
        return False
    try:
        pieces(text)
    except NotAFormula:
        return False
    return True


def plain_script(script: str) -> str:
    """The letters of a subscript or a superscript, as they are written on the line."""
    return unicodedata.normalize("NFKC", script.lstrip("_"))


def _group(tokens: list[re.Match[str]], closer: str, display: bool) -> list[_Atom]:
    """Take tokens off the end of the list, up to and including `closer`."""
    atoms: list[_Atom] = []
    while tokens:
        token = tokens.pop()
        text, kind = token[0], token.lastgroup
        if text == closer and (closer not in _FENCES or (atoms and atoms[-1].kind in ("factor", "word"))):
            return _combined(atoms, display)
        if kind in ("sub", "sup"):
            _attach(atoms, text, "_" if kind == "sub" else "^")
        elif text in _FENCES:
            atoms.append(_fenced(text, " ".join(_spaced(_group(tokens, _FENCES[text], display)))))
        elif text == "Σ" and _is_sum(token):
            atoms.append(_Atom("sum", r"\sum"))
        else:
            atoms.append(_atom(text, kind))
    if closer:
        raise NotAFormula(f"{closer} is missing")
    return _combined(atoms, display)


def _atom(text: str, kind: str | None) -> _Atom:
    if kind in ("space", "gap"):
        return _Atom(kind, GAP if kind == "gap" else "")
    if kind == "word":
        return _Atom("word", rf"\text{{{text}}}")
    for name, known in ("relation", _RELATIONS), ("sign", _SIGNS), ("operator", _OPERATORS):
        if text in known:
            return _Atom(name, known[text])
    if text in ("/", "√"):
        return _Atom("slash" if text == "/" else "root", r"\text{/}")
    if kind == "number" or text in _SYMBOLS:
        return _Atom("factor", _SYMBOLS.get(text, text))
    if not re.fullmatch("[A-Za-zΑ-ωℝℂℚℤ]\u0302?", text):
        raise NotAFormula(f"{text!r} is not a known symbol")
    letter = rf"\mathrm{{{text[0]}}}" if "Α" <= text[0] <= "Ω" else text[0]
    return _Atom("factor", rf"\hat{{{letter}}}" if text[1:] else letter)


def _is_sum(sigma: re.Match[str]) -> bool:
    """A sum has a space and then a term after it. Any other Σ is the matrix of singular values."""
    before, after = sigma.string[: sigma.start()], sigma.string[sigma.end() :]
    return not before[-1:].isupper() and bool(re.match(r"[ᵢⱼₖ]* [^=≤≥<>+−]", after))


def _attach(atoms: list[_Atom], text: str, mark: str) -> None:
    if not atoms or atoms[-1].kind not in ("factor", "word", "sum"):
        raise NotAFormula(f"{text} is attached to nothing")
    script = plain_script(text)
    script = re.sub("[THF+−]", r"\\text{\g<0>}", " ".join(re.findall(r"\d+|.", script)))  # upright, and tight
    atoms[-1].scripts[mark] = atoms[-1].scripts.get(mark, "") + script


def _fenced(opener: str, inside: str) -> _Atom:
    left, right = (_FENCE_NAMES.get(fence, fence) for fence in (opener, _FENCES[opener]))
    if r"\frac" in inside:
        left, right = rf"\left{left}", rf"\right{right}"
    return _Atom("factor", f"{{{left} {{{inside}}} {right}}}", inside if opener == "(" else "")


def _combined(atoms: list[_Atom], display: bool) -> list[_Atom]:
    """Give each root its radicand, each leading sign its operand and, in a display, each slash its terms."""
    for i in reversed(range(len(atoms))):
        if atoms[i].kind == "root":
            if i + 1 == len(atoms) or atoms[i + 1].kind != "factor":
                raise NotAFormula("√ has nothing under it")
            atoms[i : i + 2] = [_Atom("factor", rf"\sqrt{{{_unbracketed(atoms[i + 1 : i + 2])}}}")]
    for i in reversed(range(len(atoms))):
        if display and i < len(atoms) and atoms[i].kind == "slash":
            start, end = i - _term(atoms[:i][::-1]), i + 1 + _term(atoms[i + 1 :])
            if start < i < end - 1:
                over, under = _unbracketed(atoms[start:i]), _unbracketed(atoms[i + 1 : end])
                atoms[start:end] = [_Atom("factor", rf"\frac{{{over}}}{{{under}}}")]
    for i in reversed(range(len(atoms) - 1)):
        before = [atom.kind for atom in atoms[:i] if atom.kind != "space"] or ["gap"]
        if atoms[i].kind == "sign" and before[-1] != "factor" and atoms[i + 1].kind == "factor":
            atoms[i : i + 2] = [_Atom("factor", f"{{{atoms[i]} {atoms[i + 1]}}}")]
    return atoms


def _term(atoms: list[_Atom]) -> int:
    """How many atoms at the front are multiplied together, with nothing written between them."""
    return next((i for i, atom in enumerate(atoms) if atom.kind not in ("factor", "word")), len(atoms))


def _unbracketed(atoms: list[_Atom]) -> str:
    if len(atoms) == 1 and atoms[0].inside and not atoms[0].scripts:
        return atoms[0].inside
    return " ".join(_spaced(atoms))


def _spaced(atoms: list[_Atom]) -> Iterator[str]:
    """Operators bring their own spacing. Words and neighbouring terms need theirs written."""
    for i, atom in enumerate(atoms):
        before, after = (atoms[j].kind if 0 <= j < len(atoms) else "" for j in (i - 1, i + 1))
        if atom.kind == "space":
            if {before, after} <= {"word", "factor"}:
                yield r"\:"
        elif atom.latex == r"\pm":  # which the converter takes for a letter
            yield r"\:\pm\:"
        elif atom.kind == "word":
            touching = after == "factor" and not atoms[i + 1].inside
            yield (r"\, " if before == "factor" else "") + str(atom) + (r" \," if touching else "")
        else:
            yield str(atom)
