import json
from pathlib import Path

import numpy as np
import pytest

from reference.cli import results

X = np.random.default_rng(0).normal(size=(30, 3)) @ [[3, 1, 0], [0, 2, 1], [1, 0, 0.5]] + 5
MEAN = X.mean(axis=0)
U, S, AXES = np.linalg.svd(X - MEAN, full_matrices=False)
VARIANCES, SCORES = S**2 / 29, U * S
printed = np.vectorize(lambda x: float(f"{x:.7g}"))


@pytest.fixture
def check(run):
    np.savetxt("data.csv", X, delimiter=",", header="a,b,c")

    def check(fields, *flags):
        text = fields if isinstance(fields, str) else json.dumps(fields, default=lambda x: x.tolist())
        Path("result.json").write_text(text)
        return run("check", "data.csv", "result.json", *flags)

    return check


@pytest.mark.parametrize(
    "flags", [[], ["--scale"], ["--ddof", 0, "-k", 1], ["--no-center"], ["--digits", 3], ["--digits", 50]]
)
def test_fit_passes(run, check, flags):
    assert check(run("fit", "data.csv", "--json", *flags).out).status == 0


@pytest.mark.parametrize(
    ("fields", "flags", "fault"),
    [
        ({"explained_variance": S**2 / 30}, ["--ddof", 0], "wrong_divisor"),
        ({"components": AXES.T}, ["--axes-as-columns"], "transposed"),
        ({"explained_variance": VARIANCES**0.5}, ["--standard-deviations"], "sigma_for_variance"),
        ({"explained_variance": printed(VARIANCES)}, ["--significant", 7], "rounded_output"),
        ({"explained_variance": VARIANCES.round(3)}, ["--decimals", 3], "rounded_output"),
        ({"explained_variance": VARIANCES.astype("f4")}, ["--precision", "float32"], "single_precision"),
        ({"singular_values": np.linalg.svd(X)[1]}, ["--no-center"], "not_centred"),
        ({"components": AXES, "scores": U * 29**0.5}, ["--whiten"], "wrong_scores"),
        ({"explained_variance": VARIANCES, "ddof": 0}, ["--ddof", 1], "wrong_divisor"),
    ],
)
def test_a_convention_must_be_declared(check, fields, flags, fault):
    failed = check(fields, "--json")
    assert (failed.status, failed.json["faults"][0]) == (1, fault)
    assert check(fields, *flags).status == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"sdev": VARIANCES**0.5, "rotation": AXES.T[:, :3], "center": MEAN, "scale": [False], "x": SCORES},
        {"sdev": np.linalg.eigvalsh(np.corrcoef(X.T))[::-1] ** 0.5, "scale": X.std(axis=0, ddof=1)},
        {"sdev": VARIANCES**0.5, "rotation": AXES.T[:, :2], "x": SCORES[:, :2]},
        {
            "sdev": S / 30**0.5,
            "loadings": AXES.T,
            "center": MEAN,
            "scale": [1, 1, 1],
            "n.obs": [30],
            "call": {},
        },
        {"explained_variance": VARIANCES**0.5, "standard_deviations": True},
        {"components": AXES[0], "axes_as_columns": True},
        {"components": printed(AXES[:2].T), "axes_as_columns": True, "significant": 7},
        {"components_": AXES, "explained_variance_": VARIANCES, "mean_": None, "_by": "me"},
        {"explained_variance": VARIANCES[0], "ddof": 1.0},
        {"explained_variance": VARIANCES.astype(str)},
    ],
    ids=[
        "prcomp",
        "scaled prcomp",
        "rank.",
        "princomp",
        "roots",
        "one axis",
        "columns",
        "scikit-learn",
        "one number",
        "strings",
    ],
)
def test_other_programs_habits(check, fields):
    assert check(fields).status == 0


def test_a_centre_and_a_scale_are_used_as_given(check):
    scale, centre = np.sqrt(X.std(axis=0)), np.median(X, axis=0)
    _, sigmas, axes = np.linalg.svd((X - centre) / scale, full_matrices=False)
    fields = {"center": centre, "scale": scale, "components": axes, "singular_values": sigmas}
    assert check(fields).status == 0
    assert check(fields | {"scale": scale[::-1]}).status == 1
    assert "3 columns" in check(fields | {"scale": scale[:2]}).err
    seven = {name: printed(value) for name, value in fields.items()}
    assert check(seven, "--significant", 7).status == 0


def test_what_jsonlite_writes_for_null_is_absent(check):
    assert check({"sdev": S / 30**0.5, "n.obs": [30], "scores": {}, "call": {}}).status == 0


def test_npz(run, check):
    np.savez(
        "r.npz", components=AXES.T.astype("f4"), singular_values=S.astype("f4"), ddof=0, precision="float32"
    )
    assert run("check", "data.csv", "r.npz", "--axes-as-columns").status == 0
    np.savez("r.npz", components=np.array([None]))
    assert "never loaded" in run("check", "data.csv", "r.npz").err


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"explained_variance": [NaN]}', "not_finite"),
        ('{"explained_variance": [null, "NA"]}', "not_finite"),
        ('{"rotation": [[1, 0], [0]]}', "wrong_shape"),
    ],
)
def test_a_wrong_candidate_is_a_verdict(check, text, fault):
    result = check(text, "--json")
    assert (result.status, result.json["faults"][0]) == (1, fault)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("PC1 PC2", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "JSON object"),
        ("{}", "at least one"),
        ('{"mean": [1], "explained_varience": [1]}', "did you mean 'explained_variance'"),
        ('{"z": 1}', "the fields are"),
        ('{"mean": [1], "mean": [2]}', "mean twice"),
        ('{"mean": [1], "mean_": [2]}', "mean twice"),
        ('{"mean": ["x"]}', "not a number"),
        ('{"mean": {"a": 1}}', "list of numbers"),
        ('{"mean": [1], "scale": "yes"}', "scale must be"),
        ('{"mean": [1], "axes_as_columns": "no"}', "true or false"),
        ('{"mean": [1], "format_version": 2}', "format_version is 2"),
        ('{"mean": [1, 2], "names": ["b", "a"]}', "RESULT is of the columns b, a"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_an_error(check, text, message):
    result = check(text)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_numbers_beyond_float64(run, write):
    write(run("fit", write("x\n-1e400\n1e400\n"), "--json").out, "r.json")
    assert results.read_result(Path("r.json"))["explained_variance"][0].adjusted() == 800


def test_limits(run, check, monkeypatch):
    assert "both" in run("check", "-", "-").err
    monkeypatch.setattr(results, "MOST_BYTES", 1)
    assert "limit" in check("{}").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"mean": [1e99999999999999999999, 1, 1]}', "exponent"),
        ('{"explained_variance": [true]}', "must be a list of numbers"),
        ('{"loadings": [[1], [0], [0]]}', "unknown field 'loadings'"),
    ],
)
def test_what_is_no_result_is_bad_input(check, text, message):
    result = check(text)
    assert result.status == 2
    assert message in result.err
