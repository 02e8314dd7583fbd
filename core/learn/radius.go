package learn

import "math"

// radii gives the distance in total variation that an empirical row exceeds with
// chance at most risk, at any time. docs/learning.md has the proof.
type radii struct {
	// logSets[j] is the logarithm of ⌊S/2⌋ · C(S, j) / risk, for j up to ⌊S/2⌋.
	logSets []float64
}

func newRadii(states int, risk float64) radii {
	logSets := make([]float64, states/2+1)
	logSets[0] = math.Log(float64(max(1, states/2)) / risk)
	for j := 1; j < len(logSets); j++ {
		logSets[j] = logSets[j-1] + math.Log(float64(states-j+1)/float64(j))
	}
	return radii{logSets}
}

// after returns the radius for n transitions, which went to seen different states.
func (r radii) after(n float64, seen int) float64 {
	if n == 0 {
		return 1
	}
	evidence := r.logSets[min(seen, len(r.logSets)-1)] + math.Log(n+1)/2
	return min(1, math.Sqrt((1+1/n)*evidence/(2*n)))
}
