"""When two weighted sums of marks count as a tie."""

# Learned values gather rounding from millions of steps, so the kernels take any closer than this for equal.
TIE = 1e-9
# Stated weights have no such history, and only 0.1 + 0.2 must tie with 0.3. This is a share of the sum's size.
ROUNDING = 1e-13
