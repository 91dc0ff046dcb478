"""Makes small FileCheck cases from a seed, for `differential`.

The alphabets are tiny, so that random patterns often match and match in several ways. Each family
leans on one part of FileCheck; a few cases in each are malformed on purpose.
"""

from random import Random
from typing import NamedTuple


class Case(NamedTuple):
    test: str
    input: str
    flags: list[str]


SWITCHES = ["match-full-lines", "strict-whitespace", "ignore-case", "enable-var-scope", "allow-deprecated-dag-overlap"]
BRACKETS = [
    "[ab]",
    "[^a]",
    "[a-c]",
    "[^ ]",
    "[[:alpha:]]",
    "[[:space:]]",
    "[[:upper:]1]",
    "[]a]",
    "[a-]",
    "[[.space.]b]",
]
REPEATS = ["*", "+", "?", "*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}", "{0,}"]
FORMATS = ["", "", "", "", "%u,", "%d,", "%x,", "%X,", "%#x,", "%.2u,", "%.2d,", "%#.2X,", "%.2,", "%,"]
NUMBERS = ["0", "1", "2", "3", "-1", "-2", "10", "010", "0x1", "0xA", "01", "a", "A", "18446744073709551616"]
SUFFIXES = ["", "", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-DAG", "-LABEL", "-COUNT-2", "-EMPTY", "{LITERAL}"]
SOUP = [
    *"ab1 ()[]{}|*+?^$.\\-,:#@=\t\r",
    "{{",
    "}}",
    "[[",
    "]]",
    "[[X:",
    "[[X]]",
    "[[#",
    "[:alpha:]",
    "[.a.]",
    "[=a=]",
    "é",
]


def joined(random: Random, pieces, most: int, least: int = 1, between: str = "") -> str:
    return between.join(random.choices(pieces, k=random.randint(least, most)))


def switches(random: Random, chance: float = 0.12) -> list[str]:
    return [random.choice(["-", "--"]) + name for name in SWITCHES if random.random() < chance]


def regex(random: Random, depth: int = 2) -> str:
    def atom() -> str:
        kind = random.random()
        if kind < 0.05:
            return random.choice(["^", "$", "^", "$", "[[:<:]]", "[[:>:]]"])
        if kind < 0.3 and depth:
            body = f"({regex(random, depth - 1)})"
        else:
            body = random.choice(BRACKETS) if kind < 0.45 else random.choice("aaabbbc.. A")
        return body + (random.choice(REPEATS) if random.random() < 0.45 else "")

    branches = ("".join(atom() for _ in range(random.randint(1, 3))) for _ in range(random.choice([1, 1, 1, 2, 3])))
    return "|".join(branches)


def braced(body: str) -> str:
    """`}}}` would end the regex one brace early."""
    return "{{" + (f"({body})" if body.endswith("}") else body) + "}}"


def captures(random: Random) -> Case:
    """One or two patterns, then one that fails, so that both programs say what was captured."""
    lines, names = [], []
    for _ in range(random.randint(1, 2)):
        pattern = ""
        for _ in range(random.randint(1, 4)):
            kind = random.random()
            if kind < 0.5:
                names.append(random.choice("XYZ"))
                pattern += f"[[{names[-1]}:{regex(random, random.randint(0, 2))}]]"
            elif kind < 0.65 and names:
                pattern += f"[[{random.choice(names)}]]"
            elif kind < 0.85:
                pattern += braced(regex(random, 1) if random.random() < 0.9 else f"({regex(random, 0)})\\1")
            else:
                pattern += joined(random, "ab ", 2)
        lines.append(f"CHECK: {pattern}\n")
    lines.append("CHECK: @" + "".join(f"[[{name}]]" for name in sorted(set(names))) + "\n")
    return Case("".join(lines), joined(random, "aaaabbbbc A\n", 40, 8), switches(random, 0.06))


def directives(random: Random) -> Case:
    words = ["a", "b", "c", "a", "b", "a b", "A", "a  b", "{{.}}", "{{[ab]+}}", "{{^}}", "{{$}}", "{{.*}}", "{{ *}}"]
    variables = ["[[X:[abc]]]", "[[X:a*]]", "[[$G:.]]", "[[X]]", "[[$G]]"]
    lines = ["CHECK: " + random.choice(["{{^}}", "[[X:.]]", "a"])] * (random.random() < 0.8)
    for suffix in random.choices(SUFFIXES, k=random.randint(1, 7)):
        pieces = words if suffix == "-LABEL" and random.random() < 0.95 else words * 2 + variables
        lines.append(
            f"CHECK{suffix}:"
            + (
                ""
                if suffix == "-EMPTY"
                else random.choice([" ", " ", ""]) + joined(random, pieces, random.choice([1, 1, 2]))
            )
        )
    flags = switches(random) + random.choices([["-DX=a"], ["-D$G=b", "-DX="], []], k=1)[0]
    flags += [
        f"--implicit-check-not={joined(random, words + variables, 3)}" for _ in range(random.choice([0, 0, 0, 1, 2]))
    ]
    text = joined(random, [*"aaabbbcA  \t\n\n\n\n", "\r\n", *"\r" * (random.random() < 0.2)], 80, 10)
    return Case(random.choice(["\n", "\n", "\r\n"]).join(lines) + "\n", text, flags)


def expression(random: Random, depth: int = 2) -> str:
    kind = random.random()
    if kind < 0.55 or not depth:
        return random.choice(["N", "N", "M", "$K", "@LINE", *random.sample(NUMBERS[:10], 3)])
    left, right = expression(random, depth - 1), expression(random, depth - 1)
    if kind < 0.8:
        return random.choice([f"{left}+{right}", f"{left} - {right}", f"{left}-({right})"])
    return f"{random.choice(['add', 'sub', 'mul', 'div', 'min', 'max'])}({left}, {right})"


def numbers(random: Random) -> Case:
    usual = random.choice(FORMATS)

    def block() -> str:
        form = usual if random.random() < 0.8 else random.choice(FORMATS)
        name, value = random.choice(["N", "M", "$K"]), expression(random)
        return random.choice(
            [
                f"[[#{form}{name}:]]",
                f"[[#{form}{value}]]",
                f"[[#{value}]]",
                f"[[#{form}]]",
                f"[[#{form} {name}: == {value}]]",
                f"[[@LINE{random.choice(['', '+1', '-2'])}]]",
            ]
        )

    lines = [f"CHECK: [[#{usual}N:]] [[#{usual}M:]]"] * (random.random() < 0.8)
    for suffix in random.choices(["", "", "", "-DAG", "-NOT", "-LABEL"], k=random.randint(1, 4)):
        lines.append(
            f"CHECK{suffix}: "
            + ("1" if suffix == "-LABEL" else " ".join(block() for _ in range(random.choice([1, 1, 2]))))
        )
    flags = switches(random, 0.1) + [f"-D#{usual}$K={random.choice(NUMBERS[:9])}"] * (random.random() < 0.8)
    flags += [f"-D#N={expression(random, 1)}"] * (random.random() < 0.1) + [f"--implicit-check-not=a{block()}"] * (
        random.random() < 0.1
    )
    return Case("\n".join(lines) + "\n", joined(random, NUMBERS, 60, 20, " ") + "\n", flags)


def syntax(random: Random) -> Case:
    soup = joined(random, SOUP, 7)
    bracket = joined(random, [*"ab-]^[\\", "[:alpha:]", "[.-.]", "[=a=]", "[:x:]", "[.one.]", "é"], 5)
    numeric = joined(random, [*"N1 +-(),:%x#.", "==", "add(", "@LINE", "0x"], 6)
    pattern = random.choice(
        [soup, "{{" + soup + "}}", "{{[" + bracket + "]}}", f"[[#{numeric}]]", "a{{" + soup + "}}1"]
    )
    text = joined(random, [*"ab1ab1 \n", *SOUP], 40) + soup
    if random.random() < 0.2:
        return Case("CHECK: 1\n", text, ["--implicit-check-not", pattern, "-DX=a"])
    return Case(f"CHECK: {pattern}\n", text, switches(random, 0.05) + random.choice([[], ["-DX=a", "-D#N=1"]]))


def heads(random: Random) -> Case:
    prefixes = ["A", "A-B", "AB", "CHECK", "COM", "RUN", "A-NEXT", "1"]
    tails = [
        ":",
        ":",
        ":",
        ":",
        "-NEXT:",
        "-NOT:",
        "-DAG:",
        "_NEXT:",
        "-NOT-DAG:",
        "-COUNT-1:",
        "-COUNT-0:",
        "-COUNT:",
        " :",
        "{LITERAL}:",
        "{ LITERAL, LITERAL }:",
        "{X}:",
        "-B:",
        "-SAME",
        "-",
        "-LABEL{LITERAL}:",
    ]
    used = random.sample(prefixes[:4] if random.random() < 0.9 else prefixes, random.randint(1, 3))
    line = lambda: (
        random.choice(["", "; ", "x", "-", "é"])
        + random.choice(used * 3 + prefixes)
        + random.choice(tails)
        + random.choice([" a", "a", " b "])
    )
    test = "".join(line() + random.choice(["\n", "\n", "\n", " ", "\r"]) for _ in range(random.randint(1, 5)))
    flags = [f"--check-prefixes={','.join(used)}"] * (random.random() < 0.9) + ["--allow-unused-prefixes"] * (
        random.random() < 0.7
    )
    flags += [f"--comment-prefixes={random.choice(prefixes)}"] * (random.random() < 0.15) + [
        "--implicit-check-not=c"
    ] * (random.random() < 0.15)
    return Case(test, joined(random, "aab\n", 20, 0), flags + ["--allow-empty"] * (random.random() < 0.5))


FAMILIES = [captures, captures, captures, directives, directives, directives, numbers, numbers, syntax, heads]


def generate(seed: int) -> Case:
    return FAMILIES[seed % len(FAMILIES)](Random(seed))
