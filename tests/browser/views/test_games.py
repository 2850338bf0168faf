"""Each game, played on its board."""

import json
import re

import pytest
from playwright.sync_api import expect

from definitive.games import Wordgame
from definitive.games._words import WORDS
from tabs import Line, Tab

BLACK, RED, WHITE = "rgb(17, 17, 17)", "rgb(201, 42, 42)", "rgb(255, 255, 255)"


def painted(tab, *colours):
    for k, colour in enumerate(colours, start=1):
        expect(tab(f".panel[data-observable=col{k}]")).to_have_css("background-color", colour)


def secret_of(tab, name):
    saved = json.loads(tab.download("Save").path().read_text())
    return next(row["value"] for row in saved["observables"] if row["name"] == name)


@pytest.mark.smoke
def test_each_key_updates_every_value_and_paints_the_panels(visit):
    tab, game = visit(), Wordgame()
    painted(tab, BLACK, BLACK, RED, RED)
    tab.field("Guess").fill("")
    for length, key in enumerate("HEAP", start=1):
        tab.field("Guess").press(key)
        game.guess = "HEAP"[:length]
        tab.shows(**{name: game[name] for name in game})
    painted(tab, BLACK, RED, WHITE, WHITE)
    expect(tab.field("Guess")).to_have_value("HEAP")
    tab.run('col1 = "blue"')
    painted(tab, "rgb(0, 0, 255)")


def test_a_bad_word_gets_a_message_beside_its_field_and_changes_nothing(visit):
    tab = visit("wordgame")
    tab.type("Target", "hello")
    tab.says(".field:has([data-observable=target])", "at most four letters")
    tab.shows(target="hall")
    expect(tab.field("Target")).to_have_value("hello")
    tab.field("Target").press("Backspace")
    tab.shows(target="hell")
    expect(tab(".field .problem").first).to_be_empty()


def test_each_tab_has_its_own_model_even_after_a_reload(visit):
    first = visit()
    first.field("Guess").fill("aaaa")
    first.shows(guess="aaaa")
    second = visit()
    second.shows(guess="hola")
    second.field("Guess").fill("bbbb")
    second.shows(guess="bbbb")
    for tab, guess in ((first, "aaaa"), (second, "bbbb")):
        tab.page.reload()
        tab.shows(guess=guess)


def test_the_repair_is_an_ordinary_redefinition_that_past_guesses_follow(visit):
    tab = visit()
    tab.field("Guess").press("Enter")
    tab.says(".stack > .note", "Mastermind would give 2 black, 1 white")
    expect(tab(".tries .panel .unseen")).to_have_text(["black", "black", "red", "red"])
    tab.press("Count letters once")
    painted(tab, BLACK, BLACK, RED, WHITE)
    expect(tab(".tries .panel .unseen")).to_have_text(["black", "black", "red", "white"])
    expect(tab(".stack > .note")).to_be_hidden()
    tab.says(".history", "numcomm is sum(")
    tab.press("Undo")
    tab.shows(numcomm=2)


def test_the_wordgame_for_two_to_its_end(visit):
    tab = visit()
    tab.press("random")
    tab.shows(target="•••")
    target = secret_of(tab, "target")
    assert target in WORDS
    tab.enter("Guess", "qq")
    tab.says(".board", "all four letters")
    tab.field("Guess").press_sequentially(f"qq\n{target}\n")
    tab.says(".outcome", "Found in 2 guesses")
    expect(tab(".tries code")).to_have_text([target, "qqqq"])
    expect(tab.field("Target")).to_have_value(target)


def test_mastermind_by_mouse_keyboard_and_hint_to_its_end(visit):
    tab = visit("mastermind")
    tab.says(".outcome", "1,296 codes still possible")
    tab.run('secret = "fade"')
    for letter in "abcc":
        tab.press(letter)
    tab.press("Rub out")
    tab.press("d")
    tab.press("Play")
    expect(tab(".tries li")).to_have_text([re.compile("1abcd0 black 2 white")])
    tab.field("Guess").press_sequentially("abcz\n")
    tab.says(".board", "4 letters from a to f")
    expect(tab.field("Guess")).to_have_value("abcz")
    tab.field("Guess").fill("")
    for rows in range(2, 8):
        tab.press("Hint")
        expect(tab.field("Guess")).to_have_value(re.compile("^[a-f]{4}$"))
        hint = tab.field("Guess").input_value()
        tab.field("Guess").press("Enter")
        expect(tab(".tries li")).to_have_count(rows)
        if hint == "fade":
            break
    tab.says(".outcome", f"Solved in {rows} guesses")
    tab.shows(secret="fade")
    expect(tab(".outcome")).to_be_focused()


def test_mastermind_can_be_resized_given_up_and_begun_again(visit):
    tab = visit("mastermind")
    tab.enter("Letters", "27")
    tab.says(".settings", "from 2 to 26")
    tab.enter("Letters", "26")
    tab.enter("Length", "10")
    tab.enter("Guess", "abcdefghij")
    tab.says(".outcome", "Too many codes to count")
    tab.says(".history", "length = 10")
    secret = secret_of(tab, "secret")
    assert secret not in tab.everything()
    tab.press("Give up")
    tab.says(".secret", secret)
    tab.press("New game")
    tab.shows(secret="•••", guesses=[])


def test_a_guess_typed_before_a_new_size_is_answered_is_kept(context, server):
    page = context.new_page()
    line = Line(page)
    tab = Tab(page, server + "mastermind")
    with line.held():
        tab.enter("Length", "5")
        tab.field("Guess").press_sequentially("abcde")
    tab.says(".outcome", "7,776 codes")
    expect(tab.field("Guess")).to_have_value("abcde")


def test_pebbles_by_button_pebble_and_key_to_its_end(visit):
    tab = visit("pebbles")
    expect(tab(".pebble")).to_have_count(19)
    tab.press("Why won or lost?")
    tab.says(".stack > .note", "Take 2")
    tab.press("Take 1")
    tab.shows(count=15)
    tab(".pebble").last.click()
    tab.shows(count=11)
    tab.page.keyboard.type("113")
    tab.says(".outcome", "The machine wins")
    tab.press("Undo")
    tab.page.keyboard.type("4")
    tab.says(".board", "1 to 3 pebbles")
    tab.page.keyboard.type("2")
    tab.says(".outcome", "You win")
    tab.press("New game")
    tab.field("Opponent").select_option("none")
    tab.press("Take 2")
    tab.says(".outcome", "Player 2 to move")
    tab.says(".stack > .note", "Lost for whoever is to move")


def test_a_board_that_cannot_be_drawn_says_so_and_recovers(visit):
    tab = visit("pebbles")
    tab.run("count is 1 / 0")
    expect(tab.page.get_by_text("The board cannot show")).to_be_visible()
    tab.press("Undo")
    expect(tab(".pebble").first).to_be_visible()


def test_a_broken_board_names_what_to_restore(visit):
    tab = visit("pebbles")
    tab.run("moves is apple")
    tab.page.reload()
    tab.says(".board", "(moves) and press Restore")


def test_a_machine_with_no_legal_reply_says_so(visit):
    tab = visit("pebbles")
    tab.run("moves = [1]\nreply is 9\nopponent = 'perfect'")
    tab.says(".outcome", "Its reply is 9, and 1 to 3 may be taken")


def test_a_double_click_takes_resets_or_goes_on_once(visit):
    def double_click(label):
        tab.button(label).hover()
        for count in 1, 2:
            tab.page.mouse.down(click_count=count)
            tab.page.mouse.up(click_count=count)
            tab.idle()

    tab = visit("pebbles")
    double_click("Take 1")
    double_click("Reset")
    tab.steps("remove 1", "start again")
    tab = visit("lessons?lesson=9-your-own-model")
    double_click("Next step")
    tab.says(".lesson h2", "Say what follows")


def test_the_last_score_of_a_long_code_is_in_sight(visit):
    tab = visit("mastermind")
    tab.enter("Letters", "26")
    tab.enter("Length", "50")
    tab.says(".secret", "50")
    for count, letter in enumerate("abcdef", start=1):
        tab.enter("Guess", letter * 50)
        expect(tab(".tries li")).to_have_count(count)
    expect(tab(".feedback").last).to_be_in_viewport(ratio=1)
    expect(tab.button("Give up")).to_be_in_viewport()


def test_a_large_take_is_typed_as_one_number_above_a_large_pile(visit):
    tab = visit("pebbles")
    tab.run('pile = 1000\nmax_take = 30\nopponent = "none"')
    tab(".count").click()
    tab.page.keyboard.type("15\n")
    tab.shows(moves=[15])
    expect(tab.button("New game")).to_be_in_viewport()


def test_pebbles_does_not_explain_rules_that_are_redefined(visit):
    tab = visit("pebbles")
    tab.run("lap is 7")
    tab.press("Why won or lost?")
    tab.says(".outcome", "rules are redefined")
    tab.says(".stack > .note", "redefined (lap)")


def test_undo_by_key_works_with_no_focus_and_clears_refusals(visit):
    tab = visit()
    tab.field("Guess").fill("tree")
    tab.field("Target").fill("hello")
    tab.says(".board", "at most four letters")
    tab.field("Target").blur()
    tab.page.keyboard.press("Control+z")
    tab.shows(guess="hola")
    expect(tab.field("Target")).to_have_value("hall")
    expect(tab(".board")).not_to_contain_text("at most four letters")


def test_ctrl_z_in_guess_reaches_neither_a_hidden_target_nor_a_games_size(visit):
    tab = visit()
    tab.type("Target", "tree")
    tab.hide_the_target()
    tab.keys("t", *["Control+z"] * 4)
    tab.press("show")
    tab.shows(target="tree")

    tab = visit("mastermind")
    tab.type("Length", "5\n")
    tab.type("Guess", "abcde\n")
    tab.keys(*["Control+z"] * 3, "Tab")
    tab.idle()
    tab.shows(length=5, guesses=["abcde"])


def test_a_word_that_is_too_long_is_not_hidden(visit):
    tab = visit()
    tab.type("Target", "apple")
    tab.press("hide")
    tab.says(".board", "at most four letters")
    tab.idle()
    tab.shows(target="hall")


def test_a_hidden_game_scores_only_what_is_recorded_and_stays_won(visit):
    tab = visit()
    tab.type("Target", "tree")
    tab.press("hide")
    expect(tab.field("Guess")).to_have_value("")
    tab.type("Guess", "true")
    tab.idle()
    tab.shows(guess="", numsame=0)
    tab.press("Record")
    tab.shows(numsame=3)
    tab.type("Guess", "free\n\n")
    tab.press("show")
    tab.hide_the_target()
    tab.shows(guesses=["true", "free"])
    tab.type("Guess", "tree\n\n")
    tab.says(".outcome", "Found in 3 guesses")
    tab.type("Guess", "trek\n")
    tab.says(".board", "has been found")
    tab.says(".outcome", "Found in 3 guesses")


def test_a_message_goes_when_its_cause_does(visit):
    tab = visit("pebbles")
    tab.type("Pile", "1\n1")
    tab.says(".outcome", "The machine wins")
    tab.keys("1")
    tab.says(".board", "This game is over")
    tab.type("Pile", "9\n")
    tab.says(".outcome", "Your move")
    expect(tab(".board")).not_to_contain_text("This game is over")

    tab = visit("mastermind")
    tab.type("Guess", "abcde\n")
    tab.says(".board", "4 letters from a to f")
    tab.type("Length", "5\n")
    expect(tab(".board")).not_to_contain_text("4 letters from a to f")


def test_another_opponent_after_a_finished_game_gets_a_new_one(visit):
    tab = visit("pebbles")
    tab.field("Opponent").select_option("none")
    tab.type("Pile", "1\n1")
    tab.says(".outcome", "Player 2 wins")
    tab.field("Opponent").select_option("perfect")
    tab.says(".outcome", "Your move")


def test_a_size_applies_on_leaving_its_field_and_the_click_that_left_is_not_lost(visit):
    tab = visit("pebbles")
    tab.type("Pile", "5000")
    tab.keys("Enter")
    tab.says(".settings", "from 1 to 1,000")
    expect(tab.field("Pile")).to_be_focused()
    tab.type("Pile", "12")
    tab.shows(pile=19)
    tab.button("Take 1").click(delay=400)
    tab.shows(pile=12, moves=[1, 3])

    tab = visit("mastermind")
    tab.type("Letters", "8")
    tab.button("b").click(delay=400)
    tab.shows(letters=8)
    expect(tab.field("Guess")).to_have_value("b")


def test_long_guesses_keep_to_one_line_and_a_vast_count_is_whole(visit):
    tab = visit("mastermind")
    tab.type("Letters", "26\n")
    for length in 5, 7, 15:
        tab.type("Length", f"{length}\n")
        tab.shows(length=length)
        assert tab(".outcome").evaluate("line => line.scrollWidth <= line.clientWidth")
        tab.type("Guess", "m" * length + "\n" + "i" * length + "\n")
        expect(tab(".tries li")).to_have_count(2)
        pegs = [peg.bounding_box() for peg in tab(".tries .peg").all()]
        assert (len({peg["y"] for peg in pegs}), len({peg["x"] for peg in pegs})) == (2, length)


def test_following_the_hints_wins_a_large_game(visit):
    tab = visit("mastermind")
    tab.type("Letters", "26\n")
    tab.type("Length", "6\n")
    for count in range(1, 120):
        tab.press("Hint")
        expect(tab.field("Guess")).to_have_value(re.compile("^[a-z]{6}$"))
        tab.field("Guess").press("Enter")
        expect(tab(".tries li")).to_have_count(count)
        if "Solved" in tab(".outcome").inner_text():
            break
    tab.says(".outcome", "Solved")


def test_each_board_says_what_its_colours_mean(visit):
    visit().says(".board", "Red: in another place")
    visit("mastermind").says(".board", "right letter, wrong place")
    pebbles = visit("pebbles")(".pebble")
    expect(pebbles.last).to_have_css("outline-style", "solid")
    expect(pebbles.first).to_have_css("outline-style", "none")
