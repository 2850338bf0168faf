"""The Wordgame, after the Empirical Modelling group at the University of Warwick."""

from definitive import Each, Is, Model
from definitive.games._words import Word

PLACES = (1, 2, 3, 4)


class Wordgame(Model):
    """One player picks a word and the other guesses it; four panels say how near the guess is."""

    target = Word("hall", doc="The word to be guessed")
    guess = Word("hola", doc="The attempt at it")

    # A letter not yet typed is the empty slice, and matches nothing.
    match = Each(
        'target[{i}-1:{i}] == guess[{j}-1:{j}] != ""',
        i=PLACES,
        j=PLACES,
        doc="Whether letter {i} of the target is letter {j} of the guess",
    )
    a = Each("1 if match{i}{j} else 0", i=PLACES, j=PLACES, doc="match{i}{j} as a number")

    numsame = Is[int]("a11 + a22 + a33 + a44", doc="Letters in the right place")
    # The original's rule. It counts pairs, so a repeated letter scores more than in Mastermind.
    numcomm = Is[int](
        "a12 + a13 + a14 + a21 + a23 + a24 + a31 + a32 + a34 + a41 + a42 + a43",
        doc="Pairs of equal letters in different places",
    )
    nummatch = Is[int]("numsame + numcomm", doc="All matches")

    col = Each(
        '"black" if numsame >= {k} else "red" if nummatch >= {k} else "white"',
        k=PLACES,
        doc="The colour of panel {k}",
    )

    @property
    def _secret_name(self) -> str | None:
        """The observable that an export must leave out, while the word is hidden."""
        return "target" if "hidden" in self and self["hidden"] is True else None


# Defining `numcomm` by this makes the red panels agree with Mastermind's white pegs.
COUNT_LETTERS_ONCE = "sum(min(target.count(c), guess.count(c)) for c in set(guess)) - numsame"
