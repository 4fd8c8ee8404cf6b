"""What a PCA did, beside its result. `methods/` and `audit/` come upon these as they run it."""

from reference.oracle.diagnosis.fault import Fault

WRONG_INVERSE = Fault(
    "wrong_inverse",
    "inverse_transform does not give the rows that the scores stand for",
    "Undo any whitening, multiply by the components, undo any scaling, and add the mean.",
)
WRONG_NOISE_VARIANCE = Fault(
    "wrong_noise_variance",
    "noise_variance is not the mean of the variances that were not kept",
    "Divide the total variance less the k kept by d − k, or by min(n, d) − k.",
)
CRASHED = Fault(
    "crashed",
    "fit or a method raised an exception",
    "Handle this input, or decline it by raising reference.Unsupported.",
)
MODIFIED_INPUT = Fault(
    "modified_input", "fit or a method changed its input", "Write X = X - mean, not X -= mean."
)
MODIFIED_MODEL = Fault(
    "modified_model",
    "a method changed the fitted model",
    "Only fit may write to the model: do not refit, or change its arrays in place.",
)

FAULTS = (WRONG_INVERSE, WRONG_NOISE_VARIANCE, CRASHED, MODIFIED_INPUT, MODIFIED_MODEL)
