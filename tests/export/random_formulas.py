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
"""

# N is a number, W a whole one, B a truth, S a text, D a date and L a list of numbers.
FORMS = {
    "W": """a;b;i;0;1;2;3;-4;10
        W + W;W - W;W * W;-W;W // W;W % W;abs(W);len(S);S.count(S);S.find(S);int(N);floor(N)
        ceil(N);round(N);B + B;min(W, W);max(W, B);W if B else W;W or W;W and W;len(L);-2 ** 2
        sum(k > N for k in L);sum(t.big);(D - D).days;D.month;D.weekday();t.v[W];L.count(N)
        sum(k * W for k in range(W));sum(1 for c in S if c == "a");round(W * 25, -1);L.index(N)
        sum(j * k for j in range(3) for k in range(j));t.word.index(S);len(range(W, W, 2));B""",
    "N": """x;y;a;0.5;1.25;-3.5
        N + N;N - N;N * N;N / N;N // 0.5;N % W;N % 1.5;-N;N ** 2;-N ** 2;2 ** -i ** 2;W
        N if B else N;round(N, 1);round(N, 2);sqrt(N);log(N);min(N, N, B)
        sum(L);max(L);min(L);mean(L);median(L)
        N or N;N and B;twice(N);twice(N, extra=N);L[W];xs[-1];prices.get(S, N);prices[S];hypot(N, N)
        atan2(N, N);prod(xs[:3]);sum(j * k for j, k in zip(xs, t.v));stdev(t.v);N - (N - N)
        sum(j * k for j, k in enumerate(xs, 1))""",
    "B": """p;q;True
        N < N;N <= N < N;W == W;W != B;B == B;B < B;S == S;S != S;S == W;not N;not S;B and B;B or B
        S in S;N in L;W not in (1, 2);any(k > N for k in L);all(L);S.startswith(S);S.endswith(S)
        bool(S);D < D;defined(x);S in t.word;any(t.big);all(k for k in t.big if N > 0)""",
    "S": """s;u;"a";"BANANA";"";"*";'say "SORT(x)"'
        S + S;S * W;S[W];S[W:];S[:W];S[W:W];S.upper();S.lower();S.replace("a", S)
        S if B else S;S or S
        str(W);str(B);f"{W} and {N:,.2f}";f"{N:.0%}";"-".join([S, S]);t.word[W]""",
    "D": """day;date(2024, 2, 29)
        D + timedelta(days=W);D - timedelta(weeks=W);date(2026, W, 30);max(D, D)""",
    "L": """xs;t.v;t.v[2:-3];xs[1:]
        [N, N, W];[k * N for k in L];[k for k in L if k > N];[W] + xs;list(reversed(xs));t.v[W:]
        [min(k, N) for k in t.v];[k if k > 0 and B else 0 for k in L]""",
}
_SORT = re.compile(r"(?<![\w\"])[NWBSDL]\b")


def formula(chance, sort, depth):
    leaves, *others = (line.strip().split(";") for line in FORMS[sort].splitlines())
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(leaves)
    form = chance.choice([each for line in others for each in line])
    # Before Python 3.12, an f-string cannot hold its own quotes.
    below = 0 if form.startswith('f"') else depth - 1
    return _SORT.sub(lambda found: f"({formula(chance, found[0], below)})", form)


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
    }
