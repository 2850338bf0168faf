"""Random formulas, which lean towards the places where a spreadsheet differs from Python."""

import datetime as dt
import re

SETUP = """
a = 7
b = -2
i = 1
x = 2.5
y = -0.75
p = True
q = False
s = "Banana"
u = "an"
day = date(2026, 1, 31)
xs = [3, -1.5, 4, 0, 9]
prices = {"an": 2, "Banana": 3.5}
t is table(n in range(12))
t.v is prev(v, a) + n * b
t.big is v > x
t.word is s[:n]
twice(k, extra=1) is 2 * k + extra
gap = None
g = table({"m": [1.5, None, 0, -2, None], "s": ["a", None, "an", "Banana", "a"],
    "f": [True, None, False, True, False], "on": [date(2026, 1, 1), None, None, day, day]})
g.pass_on is m if s else None
g.doubled is m * 2
g.last is prev(m, None)
g.label is f"{m:.1f}" if m is not None else None
g.k is len(s or "")
g.k[2] = None
"""

# N is a number, W a whole one, B a truth, S a text, D a date and L a list of numbers.
# O is a number or a blank, T a text or a blank, and G a list with blanks.
FORMS = {
    "W": """a;b;i;0;1;2;3;-4;10
        W + W;W - W;W * W;-W;W // W;W % W;abs(W);len(S);S.count(S);S.find(S);int(N);floor(N)
        ceil(N);round(N);B + B;min(W, W);max(W, B);W if B else W;W or W;W and W;len(L);-2 ** 2
        sum(k > N for k in L);sum(t.big);(D - D).days;D.month;D.weekday();t.v[W];L.count(N)
        sum(k * W for k in range(W));sum(1 for c in S if c == "a");round(W * 25, -1);L.index(N)
        sum(j * k for j in range(3) for k in range(j));t.word.index(S);len(range(W, W, 2));B
        G.count(O);G.index(O);len(G);sum(1 for k in G if k is None);sum(g.f)
        sum(1 if B else k for k in t.v);int(a * 0.29 * 100)""",
    "N": """x;y;a;0.5;1.25;-3.5
        N + N;N - N;N * N;N / N;N // 0.5;N % W;N % 1.5;-N;N ** 2;-N ** 2;2 ** -i ** 2;W
        N if B else N;round(N, 1);round(N, 2);sqrt(N);log(N);min(N, N, B)
        sum(L);max(L);min(L);mean(L);median(L)
        N or N;N and B;twice(N);twice(N, extra=N);L[W];xs[-1];prices.get(S, N);prices[S];hypot(N, N)
        atan2(N, N);prod(xs[:3]);sum(j * k for j, k in zip(xs, t.v));stdev(t.v);N - (N - N)
        sum(j * k for j, k in enumerate(xs, 1));O or 0;O or N;O + N;abs(O);sum(G);mean(G)
        max(G);min(G);median(G);stdev(G);max(O, N);min(O, O);mean(O, N, O);sum(k or 0 for k in G)
        N if O is None else O;sum(k * N for k in G if k is not None);prod(G);twice(O);fsum(G)""",
    "B": """p;q;True
        N < N;N <= N < N;W == W;W != B;B == B;B < B;S == S;S != S;S == W;not N;not S;B and B;B or B
        S in S;N in L;W not in (1, 2);any(k > N for k in L);all(L);S.startswith(S);S.endswith(S)
        bool(S);D < D;defined(x);S in t.word;any(t.big);all(k for k in t.big if N > 0)
        O is None;T is not None;isnan(O);isfinite(O);O == O;O != N;O < N;not O;T == S;T == T;O in G
        None in G;any(G);all(G)
        defined(N);defined(O + 1);T in g.s;g.on[W] is None;g.f[W] == B
        x * 0.1 + 0.2 == 0.3;any(k > N for k in G)
        g.on[W] < D;bool(g.on[W]);bool(g.f[W])""",
    "S": """s;u;"a";"BANANA";"";"*";'say "SORT(x)"'
        S + S;S * W;S[W];S[W:];S[:W];S[W:W];S.upper();S.lower();S.replace("a", S)
        S if B else S;S or S
        str(W);str(B);f"{W} and {N:,.2f}";f"{N:.0%}";"-".join([S, S]);t.word[W]
        T or S;T + S;str(T);T.upper();f"{g.k[1]} {g.k[2]}\"""",
    "D": """day;date(2024, 2, 29)
        D + timedelta(days=W);D - timedelta(weeks=W);date(2026, W, 30);max(D, D)""",
    "L": """xs;t.v;t.v[2:-3];xs[1:]
        [N, N, W];[k * N for k in L];[k for k in L if k > N];[W] + xs;list(reversed(xs));t.v[W:]
        [min(k, N) for k in t.v];[k if k > 0 and B else 0 for k in L]""",
    "O": """gap;None;g.m[0];g.m[1];g.m[2]
        g.m[W];g.pass_on[W];g.last[W];g.k[W];N if B else None;O or O;O and N
        prices.get(S);G[W];N""",
    "T": """g.s[0];g.s[1]
        g.s[W];g.label[W];T or None;T if B else "an\"""",
    "G": """g.m;g.pass_on;g.last;g.k;g.m[1:2]
        [O, O, N];[k for k in G];g.doubled
        [k if B else None for k in G];list(reversed(g.m));g.m[W:]""",
}
_SORT = re.compile(r"(?<![\w\"])[NWBSDLOTG]\b")


def formula(chance, sort, depth, slips=0):
    """`slips` is the chance that a part is of another sort than it should be."""
    sort = chance.choice([*FORMS]) if chance.random() < slips else sort
    leaves, *others = (line.strip().split(";") for line in FORMS[sort].splitlines())
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(leaves)
    form = chance.choice([each for line in others for each in line])
    # Before Python 3.12, an f-string cannot hold its own quotes.
    below, slips = (0, 0) if form.startswith('f"') else (depth - 1, slips)
    return _SORT.sub(lambda found: f"({formula(chance, found[0], below, slips)})", form)


def inputs(chance):
    return {
        **{name: chance.randint(-6, 9) for name in "abi"},
        **{name: chance.randint(-40, 60) / 8 for name in "xy"},
        **{name: chance.random() < 0.5 for name in "pq"},
        **{
            name: chance.choice(["", "a", "an", "Banana", "banana", "*", "=1", "7"])
            for name in "su"
        },
        "day": dt.date(2024, 1, 1) + dt.timedelta(days=chance.randrange(900)),
        "xs": [chance.randint(-8, 8) / 2 for _ in range(5)],
        "gap": chance.choice([None, 0, 1.5]),
        "g.m": [chance.choice([None, None, 0, 1.5, -2, 4]) for _ in range(5)],
        "g.s": [chance.choice([None, "a", "an", "7"]) for _ in range(5)],
        "g.f": [chance.choice([None, True, False]) for _ in range(5)],
    }
