r"""Converts displayed formulas from the lessons' plain Unicode to TeX.

>>> print(tex("y = a·b / 2"))
y = a\cdot \frac{b}{2}
"""

import re
from unicodedata import normalize

SUB, SUP = "[₀-₎ₐ-ₜᵢ-ᵥⱼ]+", "[⁰ⁱ¹²³⁴-ⁿᵀᵃ-ᵛᶜᶠᶻʰʲʳʷʸˡˢˣ]+"
GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"  # brackets, up to three deep
WORD = r"(?<![A-Za-z])[A-Za-z]{2,}+(?:['-][a-z]+)*+"

# A displayed formula is an indented block. This also matches fenced code, in order to skip it.
BLOCK = re.compile(r"^ *```(?s:.*?)^ *```|(?<=\n\n)(?P<block>(?: {4}.*\n?)+)", re.MULTILINE)

OPERAND = rf"(?:{GROUP}|\[[^\]]*\]|[^\s()\[\]·/,=+−×])+"
PART = re.compile(
    rf"""(?P<above>{OPERAND})\ ?/\ ?(?P<below>{OPERAND}) | √(?P<root>{GROUP}|[\d.]+|[a-zA-Z]\u0302?)
    | (?P<sub>{SUB}|_{GROUP}|_[A-Za-z0-9σ]+) | (?P<sup>{SUP}|\^{GROUP}|\^[A-Za-z0-9]+)
    | (?P<gap>\ {{3,}}|(?<=[,:])\ \ ) | (?P<hat>[a-z])\u0302
    | (?P<thin>(?<=[\w)])\ (?=[\w(](?![A-Za-z])))
    | (?P<text>(?:(?<=[\w),])\ )?{WORD}(?:\ (?:a\ )?{WORD})*(?:\ (?=[\w(]))?
      | \d+(?:,\d\d\d)+ | [\d.]+e[-+]?\d+
      | (?<![\w)\]])[−+](?=[^\s=]) | (?<=\S)[−+/](?=\S) | \ −=\ )
    | [^A-Za-z0-9α-ω\ ()\[\]+=<>,./|!]""",
    re.VERBOSE,
)
SYMBOLS = {
    "−": "-", "-": "-", "′": "'", "·": r"\cdot ", "×": r"\times ", "…": r"\ldots ",
    "≈": r"\approx ", "≠": r"\ne ", "≤": r"\le ", "≥": r"\ge ", "←": r"\leftarrow ", "→": r"\to ",
    "∂": r"\partial ", "Φ": r"\Phi ", "Σ": r"\sum ", "⊙": r"\odot ",
    "{": r"\{", "}": r"\}", "\\": r"\backslash ", "$": r"\$",
}  # fmt: skip


def typeset(markdown: str) -> str:
    """Put each line of an indented block between $$. Formulas in sentences stay as written."""

    def replace(found: re.Match[str]) -> str:
        if not (block := found["block"]):
            return found[0]
        indent = block[4 : len(block) - len(block.lstrip())]  # inside an item of a list
        return "\n".join(f"{indent}$${tex(line.strip())}$$\n" for line in block.splitlines())

    return BLOCK.sub(replace, markdown)


def tex(formula: str) -> str:
    """Single letters become variables, longer words become text, and a / b becomes a fraction."""

    def inner(part: str) -> str:
        return tex(part[1:-1] if re.fullmatch(GROUP, part) else part)

    def replace(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "below":
                return rf"\frac{{{inner(found['above'])}}}{{{inner(found['below'])}}}"
            case "sub" | "sup":
                small = "".join(tex(normalize("NFKC", c)) for c in found[0]).replace(
                    "-", r"\text{−}"
                )
                script = inner(found[0][1:]) if found[0][0] in "_^" else small
                mark = "_" if found["sub"] else "^"
                return f"{'' if found.start() else '{}'}{mark}{{{script}}}"
            case "root":
                return rf"\sqrt{{{inner(found['root'])}}}"
            case "hat":
                return rf"\widehat{{{found['hat']}}}"
            case "gap":
                return r" \qquad "
            case "thin":
                return r"\,"
        return (not found["text"] and SYMBOLS.get(found[0])) or rf"\text{{{found[0]}}}"

    return PART.sub(replace, formula)
