"""Confirm an audit's failure without the oracle, beside the textbook PCA of `reference.minimal`.

Of the oracle it uses only `Candidate.of`, to read the outputs. It confirms the error, and not its name.
"""

from dataclasses import replace

import numpy as np

from reference import Candidate, minimal

ROUNDINGS = 1000
OWN_SIZE = 0.01
MOST_ENTRIES_IN_MPMATH = 2000


def confirmed(fit, failure):
    """Whether running `fit` again on the failure's input shows an error of the kind that was reported."""
    X, k, fault = failure.X, failure.k, failure.fault
    given = X.copy(order="K")
    try:
        model = fit(given, k)
        fitted = Candidate.of(model)
        if fault == "modified_input":
            return not np.array_equal(given, X)
        if getattr(model, "transform", None) and fault in (
            "wrong_scores",
            "wrong_inverse",
            "not_finite",
            "crashed",
        ):
            fitted = replace(fitted, scores=np.asarray(model.transform(X.copy())))
        if getattr(model, "inverse_transform", None) and fault in ("wrong_inverse", "crashed"):
            restored = np.asarray(model.inverse_transform(fitted.scores.copy()))
    except Exception:
        return fault == "crashed"
    if len(fitted.components) != k:
        return fault == "wrong_shape"
    if fault == "not_finite":
        return not all(np.isfinite(np.asarray(output, float)).all() for output in fitted.outputs.values())

    textbook, limit = Textbook(X, k, fitted), ROUNDINGS * np.finfo(X.dtype).eps
    if fault == "lost_components":
        errors, limit = textbook.errors_at_own_size(), OWN_SIZE
    elif fault == "wrong_inverse":
        errors = [textbook.error_of_inverse(restored)]
    elif fault == "wrong_noise_variance":
        errors = [textbook.error_of_noise_variance(model.noise_variance_)]
    else:
        errors = textbook.errors_beside_the_largest()
    return any((np.abs(error) > limit).any() for error in errors)


class Textbook:
    """The true PCA, at 40 digits if X is small and otherwise in float64, and the errors of a fitted one."""

    def __init__(self, X, k, fitted):
        self.X, self.fitted = X.astype(float, order="F"), fitted
        self.V = np.asarray(fitted.components, float)
        A = self.X
        if fitted.center:  # the first row takes out a far mean exactly
            A = A - A[0]
            A -= A.mean(axis=0)
        self.scale = np.ones(X.shape[1])
        if fitted.scale:
            self.scale = np.where(A.any(axis=0), A.std(axis=0, ddof=fitted.scale_ddof or 0), 1)
        self.A = A / self.scale
        digits = 40 if X.size <= MOST_ENTRIES_IN_MPMATH else None
        self.true = minimal.by_svd(self.A, k, digits=digits, center=False).singular_values.astype(float) ** 2
        self.divisor = len(X) - fitted.ddof

    @property
    def stated(self):
        """The fitted sums of squares."""
        if self.fitted.explained_variance is None:
            return np.asarray(self.fitted.singular_values, float) ** 2
        return np.asarray(self.fitted.explained_variance, float).ravel() * self.divisor

    @property
    def scores(self):
        """The fitted scores, with any whitening undone."""
        whitening = np.sqrt(self.true / self.divisor) if self.fitted.whiten else 1
        return np.asarray(self.fitted.scores, float) * whitening

    def errors_beside_the_largest(self):
        A, V, true, fitted = self.A, self.V, self.true, self.fitted
        yield (self.stated - true) / true[0]
        yield V @ V.T - np.eye(len(V))
        yield (V @ A.T @ A - true[:, None] * V) / true[0]
        if fitted.explained_variance_ratio is not None and true[0]:
            yield np.asarray(fitted.explained_variance_ratio, float) - true / np.sum(A**2)
        if fitted.mean is not None:
            yield (np.ravel(fitted.mean) - self.X.mean(axis=0)) / np.abs(self.X).max(axis=0)
        if fitted.scores is not None:
            yield (self.scores - A @ V.T) / np.abs(A).max()
        if fitted.scores is not None and fitted.whiten:  # no sample lies √n standard deviations out
            yield np.abs(fitted.scores) > 2 * np.sqrt(len(A))

    def errors_at_own_size(self):
        """Of the components that are not 0 to float64's precision."""
        is_real = self.true > 1e-30 * self.true[0]
        true, projections = self.true[is_real], (self.A @ self.V.T)[:, is_real]
        yield self.stated[is_real] / true - 1
        yield projections.T @ projections / np.sqrt(true) / np.sqrt(true)[:, None] - np.eye(len(true))
        if self.fitted.scores is not None:
            yield np.linalg.norm(self.scores[:, is_real] - projections, axis=0) / np.sqrt(true)
        if self.fitted.mean is not None:
            shift = (np.ravel(self.fitted.mean) - self.X.mean(axis=0)) / self.scale
            yield (self.V @ shift)[is_real] / np.sqrt(true / self.divisor)

    def error_of_inverse(self, restored):
        lost = (self.A - self.A @ self.V.T @ self.V) * self.scale
        return np.nan_to_num((restored - (self.X - lost)) / np.abs(self.X).max(), nan=np.inf)

    def error_of_noise_variance(self, stated):
        """By the nearer of the two divisors that are in use."""
        rest = (np.sum(self.A**2) - self.true.sum()) / self.divisor
        counts = np.maximum(np.array([self.A.shape[1], min(self.A.shape)]) - len(self.V), 1)
        errors = np.abs(float(stated) - rest / counts) * self.divisor / self.true[0]
        return np.nan_to_num(errors.min(), nan=np.inf)
