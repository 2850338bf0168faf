"""Whatever is typed or opened runs and can be shown, or is refused whole with our own error."""

from random import Random

import pytest

from damaged_inputs import TOPICS, check_file, check_operation, check_script


@pytest.mark.parametrize("notation", TOPICS)
def test_a_damaged_script_stands_or_is_refused_whole(notation, tmp_path):
    stood = {check_script(Random(seed), notation, tmp_path / "m.json") for seed in range(40)}
    assert stood == {True, False}


@pytest.mark.parametrize("notation", TOPICS)
def test_any_operation_on_any_values_stands_or_is_refused_whole(notation, tmp_path):
    stood = [check_operation(Random(seed), notation, tmp_path / "m.json") for seed in range(80)]
    assert any(stood)


def test_a_damaged_saved_model_opens_or_is_refused_whole(tmp_path):
    assert {check_file(Random(seed), tmp_path / "m.json") for seed in range(60)} == {True, False}
