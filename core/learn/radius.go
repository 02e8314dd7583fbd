package learn

import "math"

// The radii hold at all times, except with chance risk. docs/learning.md has the proofs.

// margin covers the rounding of a radius many times over.
const margin = 1 + 1e-9

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func logChoose(n, k float64) float64 { return logGamma(n+1) - logGamma(k+1) - logGamma(n-k+1) }

// likelihoodRadius bounds KL(P̂ ‖ P) for a row seen n times, n_j of them at its next state j:
//
//	n δ = Σ n_j log(n_j/n) − log q + log(1/risk).
//
// The terms of size n log n cancel, and are taken out by x log x − x + ½ log 2π − log Γ(x + ½) ∈ [0, 1/24x].
// inverses is Σ 1/n_j, and shared is the sharedLikelihoodRadius.
func likelihoodRadius(shared, n, inverses float64) float64 { return shared + margin*inverses/(24*n) }

// sharedLikelihoodRadius is the part of δ that is the same for all rows seen n times, at seen of their possible next states.
func sharedLikelihoodRadius(n, seen, possible, risk float64) float64 {
	h := (seen - 1) / 2
	regret := n*math.Log1p(h/n) + h*math.Log(n+h) - h + math.Log(2*math.Pi)/2 - logGamma(seen/2) - seen*math.Ln2/2
	naming := math.Log(seen*(seen+1)) + logChoose(possible, seen)
	return margin * (regret + naming - math.Log(risk)) / n
}

// variationRadius bounds the total variation of such a row.
func variationRadius(n, seen, possible, risk float64) float64 {
	half := math.Floor(possible / 2)
	evidence := math.Log(half/risk) + logChoose(possible, min(seen, half)) + math.Log(n+1)/2
	return min(1, margin*math.Sqrt((1+1/n)*evidence/(2*n)))
}

// knownRadii remembers the radii of recent rows. Their logarithms take most of the time, and many rows have the same counts.
type knownRadii struct {
	risk  float64
	slots [256]struct{ n, seen, possible, likelihood, variation float64 }
}

// both returns a row's two radii, which share the risk.
func (k *knownRadii) both(n, seen, possible, inverses float64) (likelihood, variation float64) {
	slot := &k.slots[uint8(int(n)+37*int(seen))]
	if slot.n != n || slot.seen != seen || slot.possible != possible {
		slot.n, slot.seen, slot.possible = n, seen, possible
		slot.likelihood, slot.variation = sharedLikelihoodRadius(n, seen, possible, k.risk*(1-variationShare)), variationRadius(n, seen, possible, k.risk*variationShare)
	}
	return likelihoodRadius(slot.likelihood, n, inverses), slot.variation
}
