package dp

import (
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Forward follows a checked policy from a starting law. It visits each stage with γᵗ·Pr(s at t), and
// returns that for the end of the horizon. With no horizon its one stage has their sum over all times.
func Forward(m *mdp.Model, policy mdp.Policy, initial []float64, progress *mdp.Progress, visit func(t int, visits []float64)) (last []float64) {
	if m.Horizon == 0 {
		visit(0, Occupancy(policy.Chain(m.Stage(0), 0, progress), m.Discount, initial, progress))
		return make([]float64, m.States)
	}
	law, byRow := slices.Clone(initial), []float64(nil)
	for t := range m.Horizon {
		visit(t, law)
		p := m.Stage(t).P
		if byRow = mdp.Resize(byRow, p.Distinct()); policy.Actions == nil {
			p.Share(byRow, law, mdp.AtStage(policy.Probabilities, t), progress)
		} else {
			clear(byRow)
			for s, a := range mdp.AtStage(policy.Actions, t) {
				byRow[p.RowOf[s*m.Actions+int(a)]] += law[s]
			}
		}
		p.MulVecTrans(law, byRow, progress)
		vec.Scale(law, m.Discount, law)
		progress.Spend(200 + 8*m.States)
	}
	return law
}
