"""Prints the mean FLIP error of last.png against converged.png, in the folder that is named."""

import sys

import flip_evaluator  # type: ignore[import-not-found, unused-ignore]

_, mean, _ = flip_evaluator.evaluate(f"{sys.argv[1]}/converged.png", f"{sys.argv[1]}/last.png", "LDR")
print(mean)
