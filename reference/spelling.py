"""Mathematics for an output that lacks its symbols, as a pipe on Windows does: σ₁ ≤ ε is sigma_1 <= epsilon.

Importing this module registers the error handler named `SPELL_OUT` for every encoding.
"""

import codecs
import re
import sys
import unicodedata

SPELL_OUT = "verified-pca-spell-out"

_SYMBOLS = {
    "−": "-", "–": "-", "—": "--", "×": "x", "·": "*", "÷": "/", "±": "+/-", "√": "sqrt", "∇": "grad",
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "≡": "==", "⪯": "<=", "⪰": ">=", "→": "->", "∈": "in",
    "‖": "||", "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "⊥": "perp", "∞": "inf", "°": " deg",
    "…": "...", "′": "'", "″": "''", "’": "'", "✓": "ok", "✗": "NO", "λ": "lambda", "Λ": "Lambda",
    "≰": "not <=", "≮": "not <", "⋠": "not <=", "⊂": "within", "⇒": "=>", "⇔": "<=>", "⋯": "...", "∂": "d",
    "⟨": "<", "⟩": ">", "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat",
}  # fmt: skip
_MARKS = {"<sub>": "_", "<super>": "^"}


def for_stdout(text: str) -> str:
    """`text`, with whatever standard output cannot encode spelled out, so that printing it never raises."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL_OUT).decode(encoding)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """What stands for the first symbol that cannot be encoded, and where to go on."""
    assert isinstance(error, UnicodeEncodeError)
    text, start, end = error.object, error.start, error.start + 1
    if mark := _mark(text[start]):
        while end < len(text) and _mark(text[end]) == mark:
            end += 1
        spelled = mark + "".join(map(_in_ascii, unicodedata.normalize("NFKC", text[start:end])))
    else:
        spelled = _in_ascii(text[start])
    following = text[end : end + 1]
    runs_together = spelled[-1].isalnum() and following.isalnum() and not _mark(following)
    return (spelled + " " if runs_together and "\\" not in spelled else spelled), end


def _mark(character: str) -> str:
    """_ for a subscript, ^ for a superscript, and otherwise nothing."""
    return _MARKS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _in_ascii(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    if character.isalpha() and plain:  # ℝ, č
        return plain
    return character.encode("ascii", "backslashreplace").decode()


codecs.register_error(SPELL_OUT, _spell_out)
