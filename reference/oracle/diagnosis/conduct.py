"""What a program did, beside its result. Whoever runs it comes upon these."""

from reference.oracle.diagnosis.fault import Fault

FAULTS = (
    Fault(
        "crashed",
        "fit raised an exception",
        "Handle this input, or decline it by raising reference.Unsupported.",
    ),
    Fault("modified_input", "fit changed the caller's X", "Write X = X - mean, not X -= mean."),
)
