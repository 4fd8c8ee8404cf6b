"""Each error of a candidate, beside what is allowed of it.

formats, allowance      what storing an output, and what rounding, can explain
variances, axes         the outputs in the covariance's unit
comparison              a candidate beside the truth, with what the measurements share
rounding                the rule's first half: rounding explains each error
own_size                its second half: each component is right at its own size
scores                  both halves, for scores
judgement               all the measurements, and their verdict
"""
