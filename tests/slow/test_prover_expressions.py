"""Many more random expressions than the quick tests build, and their normal forms. -s prints the count."""

import pytest

from tests.theorems.prover.test_normal_form import SCENES, check_expressions


@pytest.mark.parametrize("name", SCENES)
def test_each_normal_form_has_the_value_and_the_sign_of_its_expression(name):
    checked = sum(check_expressions(name, seed, 300) for seed in range(5, 13))
    print(f"\n{name}: {checked} expressions")
    assert checked > 500
