package bounds

import (
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// absolute is Theorems 6.2 and 6.4:
//
//	αᵃ_T = |e|     αᵃ_t(s) = max over a in C_t(s) ∪ {π̂(s)} of [|Δ_t| + D_t αᵃ_{t+1}](s,a)
//
//	gap ≤ 2αᵃ
type absolute struct {
	alpha, negated []float64
}

func newAbsolute(e []float64) *absolute {
	r := &absolute{alpha: make([]float64, len(e)), negated: make([]float64, len(e))}
	kernel.Abs(r.alpha, e)
	return r
}

func (r *absolute) step(b *block, details *Details) {
	beta := b.plus(b.sizes(), laneAbsolute)
	kernel.RowMax(r.alpha[b.from:b.to], b.amongCandidates(beta, true))
	b.record(details.AbsoluteBeta, beta)
}

// settle finds the fixed point: −αᵃ is the optimal value when the cost is −|Δ|.
func (r *absolute) settle(m *mismatch, delta []float64, tolerance float64) {
	cost := make([]float64, len(delta))
	kernel.Abs(cost, m.restrict(cost, delta, 0, true))
	fixed := settle(m.Truth, mdp.NewStage(unmark(mdp.Negate(cost)), m.Truth.Stage(0).P), tolerance, nil, m.pace)
	kernel.Shift(r.alpha, mdp.Negate(fixed.Value), fixed.Accuracy)
}

func (r *absolute) proof() proof {
	kernel.Scale(r.negated, -1, r.alpha)
	return proof{sides: sides{upper: r.alpha, lower: r.negated}}
}
