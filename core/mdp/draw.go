package mdp

import (
	"math/rand/v2"
	"slices"
)

// spreader, 2⁶⁴ over the golden ratio, puts neighbouring seeds far apart.
const spreader = 0x9e3779b97f4a7c15

// Stream returns the random numbers of one run.
func Stream(seed uint64, run int) (source rand.PCG) {
	source.Seed(seed*spreader, uint64(run+1)*spreader)
	return source
}

// uniform draws a number above 0, and at most 1.
func uniform(source *rand.PCG) float64 { return float64(source.Uint64()>>11+1) * 0x1p-53 }

// DrawFromSums draws an outcome of positive weight, given the running sums of the weights.
func DrawFromSums(source *rand.PCG, sums []float64) int {
	k, _ := slices.BinarySearch(sums, uniform(source)*sums[len(sums)-1])
	return k
}
