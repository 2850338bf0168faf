"""For every step of the shipped lessons, a right answer and some plausible wrong ones.

A script is typed in Input, and differs from the lesson's own solution where it can. A list is a
prediction. A number is how many times to press Step.
"""

LETTERS = "sum(min(target.count(c), guess.count(c)) for c in {})"

ANSWERS = {
    "1-values-and-definitions": [
        (["50"], ["30"]),
        (["55", "105"], ["105", "105"], ["55", "55"]),
        ("tax is 0.2 * count * price", "tax = total / 5", "tax is 20", "tax is total // 5"),
        ("bill is 5 + tax + total", "bill is total + tax", "bill = total + tax + 5"),
    ],
    "2-one-change": [
        (["3", "black"], ["3", "red"]),
        (
            ["match11", "a44", "numsame", "numcomm", "col1"],
            ["a44", "numsame", "numcomm"],
            ["match11", "a11", "a44", "numsame", "numcomm", "col1"],
        ),
        (["match14", "match44"], [], ["match14", "match44", "a44"]),
        ("won is guess == target", "won is nummatch == 4", 'won is guess == "salt"', "won = False"),
    ],
    "3-overriding": [
        ('col1 is "blue"', "col1 is blue", 'col2 = "blue"'),
        (["blue", '"black"'], ["black", "black"]),
        (["2", "Black", "white"], ["0", "white", "white"]),
        (
            'col4 is "white" if guess != target else "green"',
            'col4 = "white"',
            'col4 is "green" if nummatch == 4 else "white"',
        ),
    ],
    "4-faults": [
        (["undefined", "15"], ["failed", "15"], ["15", "15"]),
        (["failed", "failed", "true"], ["failed", "2", "True"], ["failed"] * 3),
        ("share is 0 if people == 0 else cost / people", "share = 0", "people = 4"),
        (["60"], ["68"], ["failed"]),
        ("paid is cost + tip * people", "paid is cost + tip", "paid = each * people"),
    ],
    "5-the-miscount": [
        (["2", "red"], ["1", "white"]),
        ("a43 = 0", "a24 = 0", "a33 = 0", 'col4 = "white"', "numcomm = 1"),
        (
            "shared is " + LETTERS.format("set(target)"),
            "shared is " + LETTERS.format("guess"),
            "shared is len(set(target) & set(guess))",
            "shared = 3",
        ),
        ("numcomm is -numsame + shared", "numcomm is shared", "numcomm = 1"),
    ],
    "6-pebbles": [
        (["2", "17"], ["3", "17"], ["2", "15"]),
        (
            "moves = [2, 2, 2, 2, 2, 2, 2, 2, 2, 1]",
            "moves = [1, 3, 1, 3, 1, 3, 1, 3, 3]",
            "moves = [3, 3, 3, 3, 3, 1, 2, 1]",
            'winner = "human"',
        ),
        ("doomed is (count - 1) % lap == 0", "doomed is count in [1, 5]", "doomed = False"),
        ("reply is (count - 1) % 4 or 1", "reply is (count - 1) % 4", "reply = 2"),
        ("pile = 25", "pile = 20", "pile = 17"),
    ],
    "7-actions": [
        (["True", "2"], ["True", "0"], ["True", "1"]),
        (["on"], ["0"], ["off"]),
        (
            '%eden\nforget("set_fan"); fan is temperature > limit;',
            "fan is temperature > limit",
            "fan = 0",
        ),
        (
            "%eden\nproc top : temperature { highest = max(highest, temperature); }",
            "%eden\nproc top : temperature { highest = temperature; }",
            "%python\nhighest is max(28, temperature)",
        ),
    ],
    "8-line-by-line": [
        (6, 5),
        (["4", "2"], ["2", "2"]),
        (11, 7),
        ("FREE is free", "FREE = SEATS - ABOARD", "FREE is 5 - ABOARD"),
        (6, 3),
    ],
    "9-your-own-model": [
        ("length = 6\nwidth = 3\nheight = 2.4", "length = 6\nwidth = 3", "length is width"),
        (
            "round_it is 2 * length + 2 * width\nwalls is round_it * height",
            "walls is length * width * height",
            "walls = 45",
        ),
        (
            "coats = 1\ntins is -(-walls * coats // 12)",
            "coats = 1\ntins is round(walls * coats / 12)",
            "coats = 1\ntins is ceil(walls / 12) * coats",
        ),
        (
            'price = 9\nbudget = 20\nverdict is "wait" if tins * price > budget else "paint"',
            'price = 9\nbudget = 20\nverdict is "paint" if tins * price < budget else "wait"',
            'verdict = "paint"',
        ),
    ],
    "10-savings": [
        (["8,000"], ["5000"]),
        (["14000"], ["16000"], ["7000"]),
        (
            "plan.so_far is sum(plan.paid[:year])",
            "plan.so_far is year * deposit",
            "plan.so_far is so_far + paid",
            "so_far is sum(plan.paid)",
        ),
        (
            "plan.balance is paid + prev(balance, 0) + prev(balance, 0) * rate",
            "plan.balance is (prev(balance, 0) + paid) * (1 + rate)",
            "plan.balance is prev(balance, 0) * 1.1 + paid",
        ),
        (
            "earned is plan.balance[years - 1] - sum(plan.paid)",
            "earned is plan.balance[7] - paid_in",
            "earned is plan.balance[-1] - years * deposit",
        ),
    ],
    "11-pebbles-by-table": [
        (["no", "True"], ["True", "False"]),
        (
            "piles.won is left == 0 or not all(prev(won, True, by=n + 1) for n in range(max_take))",
            "piles.won is left % 4 != 1",
            "piles.won is any(not prev(won, True, by=n) for n in range(1, max_take + 1))",
        ),
        (
            "piles.best is ((left - 1) % lap or 1) if left else 1",
            "piles.best is (left - 1) % lap",
        ),
        (
            "piles.blunder is won and not old == best",
            "piles.blunder is old != best",
            "piles.blunder is won",
        ),
        ("reply is piles.best[pile - sum(moves)]", "reply is piles.best[count - 1]", "reply = 2"),
    ],
    "12-what-if": [
        (["220", "200"], ["220", "220"], ["300", "200"]),
        (["170"], ["220"], ["90"]),
        (
            "higher is price + 1\ngain is what_if(profit, price=higher) - profit",
            "gain is at_six - profit",
            "gain is what_if(profit, price=price + 1)",
        ),
        (
            "trials.made is (200 - 20 * asked) * (asked - cost) - rent",
            "trials.made is profit",
            "trials.made is sold * (asked - cost) - rent",
        ),
        (
            "top_rent is profit + rent",
            "top_rent is goal_seek(profit, 0, by=price)",
            "top_rent = goal_seek(profit, 0, by=rent)",
        ),
    ],
}
