"""The second half of a float64 run: from the samples, climb towards a violation of each inequality.

points     an example as arrays of floats, and the way back to exact inputs
moves      the changes that are tried on one
nearness   how close a step is to failing
climb      which change to try next
shrink     the simplest example that still fails
"""
