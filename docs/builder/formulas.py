r"""The lessons write mathematics in plain Unicode, for a terminal. This turns it into TeX.

>>> print(typeset("Take y = a·b, a product."))
Take $y = a\cdot b\text{,}$ a product.
"""

import re
from unicodedata import normalize

SUB, SUP = "[₀-₎ₐ-ₜᵢ-ᵥⱼ]+", "[⁰ⁱ¹²³⁴-ⁿᵀᵃ-ᵛᶜᶠᶻʰʲʳʷʸˡˢˣ]+"
GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"  # brackets, up to three deep
WORD = r"(?<![A-Za-z])[A-Za-z]{2,}+(?:['-][a-z]+)*+"
SIGN = "[=≈≠<>≤≥←→+−·×/]"

# Within a sentence, a formula is made of these pieces, with brackets and signs.
PIECE = rf"""(?:
    \d++(?:[.,]\d+)*+(?:e[-+]?\d+)?+ | (?<![A-Za-z])[A-Za-z]\d*+(?![A-Za-z])
    | [α-ωΑ-Ωℝ√∂…′¼½¾\u0302] | {SUB}+ | {SUP}+ | [_^](?:{GROUP}|[A-Za-z0-9σ]++)
    | ln\s(?=\d|softmax) | (?:sin|cosh?|tanh|ln)²?\s(?=\d?[b-z](?![-A-Za-z])) | lr\b
    | (?:(?<=[∂·])|(?<=[·×]\s)){WORD} | {WORD}(?=\(|{SUP}|\s?[·×=]\s?[\w(−])  # no other word
)"""
WITHIN = rf"(?:{PIECE}|{SIGN}|{WORD}(?=\s{SIGN})|(?<={SIGN}\s){WORD}|[,\s])"
BRACKETS = rf"[(\[⟨](?:{WITHIN}|[(\[](?:{WITHIN}|\({WITHIN}++\))++[)\]])++[)\]⟩]"
# A space that multiplies, as in A x, t ln p and 2 sigmoid(z).
BESIDE = r"(?<![a\d])\ (?=[B-HJ-Zb-zσ](?![-'A-Za-z])|A[_ᵀ]|ln\b)|(?<=\d)\ (?=[a-z]+\()"
TERM = rf"[−+±]?(?:(?:{PIECE}|{BRACKETS})(?:{BESIDE})?)+"

# Code, headings, links and tags are matched only so that nothing inside them is.
PROSE = re.compile(
    rf"""^\ *```(?s:.*?)^\ *``` | ^\#.* | `[^`]+` | !?\[[^\]]*\]\(\S*?\) | </?[a-z][^<>]*>
    | (?<=\n\n)(?P<block>(?:\ {{4}}.*\n?)+)
    | (?<![-\w'.$])(?P<inline>{TERM}(?:(?:{SIGN}|\s+(?:{SIGN}|−=)\s+){TERM})*)(?![-\w]|\.[a-z])
      (?P<stop>[,.:;?](?=\s))?""",
    re.MULTILINE | re.VERBOSE,
)
# What follows a and A when they are names, and never follows them when they are articles.
NO_NOUN = re.compile(
    r"[,.:;?)']|\s+(and|or|is|has|have|by|in|to|with|the|that|where|it|gets|reaches)\b"
)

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
    "∂": r"\partial ", "Φ": r"\Phi ", "Σ": r"\sum ",
    "{": r"\{", "}": r"\}", "\\": r"\backslash ", "$": r"\$",
}  # fmt: skip


def typeset(markdown: str) -> str:
    """Each line of an indented block goes between $$, and each formula in a sentence between $."""

    def replace(found: re.Match[str]) -> str:
        if block := found["block"]:
            indent = block[4 : len(block) - len(block.lstrip())]  # that of a list's item
            lines = [tex(line.strip(), stacked=True) for line in block.splitlines()]
            return "\n".join(f"{indent}$${line}$$\n" for line in lines)
        formula = " ".join((found["inline"] or "").split())
        # A number alone stays as it is, and so does a name such as h1.
        is_plain = re.fullmatch(r"\(?([−+±]?[\d.,…¼½¾]*(e[-+]?\d+)?|[a-z]\d+|Σ)\)?", formula)
        is_article = formula in ("a", "A") and not NO_NOUN.match(markdown, found.end("inline"))
        if is_plain or is_article or formula == "I":
            return found[0]
        stop = rf"\text{{{found['stop']}}}" if found["stop"] else ""  # so that it starts no line
        return f"${tex(formula).strip()}{stop}$"

    return PROSE.sub(replace, markdown)


def tex(formula: str, stacked: bool = False) -> str:
    """Letters are variables, and longer words are text. If `stacked`, a / b is a fraction."""

    def inner(part: str) -> str:
        return tex(part[1:-1] if re.fullmatch(GROUP, part) else part, stacked)

    def replace(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "below" if stacked:
                return rf"\frac{{{inner(found['above'])}}}{{{inner(found['below'])}}}"
            case "below":
                return rf"{tex(found['above'])}\text{{/}}{tex(found['below'])}"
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
