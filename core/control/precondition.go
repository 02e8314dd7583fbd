package control

import (
	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/newton"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// preconditioner stands for the inverse of the curvature H. At first H is taken to be diag ρ_T, as
// in IPF. Once that is slow, it is the sum of the inverses of two banded matrices. With x(s,a) the
// chance of each pair at the last stage, P its row and K the policy's:
//
//	noise  = Σ x P Pᵀ            undoes the last step's noise, which hides rough changes of g
//	choice = T Σ x (P−K)(P−K)ᵀ   is H to changes too smooth for the horizon to span
type preconditioner struct {
	*dual
	width         int
	noise, choice *newton.Band
	// patience is how many steps a solve may take on the diagonal before the bands are cheaper.
	patience       int
	banded         bool
	diagonal, part []float64
}

const (
	// mostFactoring is the multiply-adds that a factor may take.
	mostFactoring = 1e8
	// noiseShare keeps choice invertible where the last stage has no choice.
	noiseShare = 1e-6
)

func newPreconditioner(d *dual) *preconditioner {
	m, t := d.model, d.model.Horizon-1
	p := &preconditioner{dual: d, patience: mostProducts, diagonal: make([]float64, m.States), part: make([]float64, m.States)}
	last := m.Stage(t).P
	for s := range m.States {
		lowest, highest := int32(m.States), int32(0)
		for pair := s * m.Actions; pair < (s+1)*m.Actions; pair++ {
			if columns, _ := last.Row(pair); len(columns) > 0 {
				lowest, highest = min(lowest, columns[0]), max(highest, columns[len(columns)-1])
			}
		}
		p.width = max(p.width, int(highest-lowest)+1)
		d.progress.Spend(10 * m.Actions)
	}
	entries := float64(m.States * p.width)
	if factoring := entries * float64(p.width) / 2; factoring <= mostFactoring {
		p.patience = min(mostProducts, int(8+(4*factoring+32*entries)/d.productCost()))
	}
	return p
}

// prepare readies apply for H + diag(damping), where weights stand for the policy. It returns the steps that a solve may take.
func (p *preconditioner) prepare(damping []float64, weights mdp.Staged[float64]) (steps int) {
	vec.Add(p.diagonal, damping, p.reached())
	p.tail.pool(p.diagonal)
	if p.noise == nil {
		return p.patience
	}
	t, stages := p.model.Horizon-1, float64(p.model.Horizon)
	stage, law := p.model.Stage(t), p.marginals.Row(t)
	p.noise.Reset(damping)
	p.choice.Reset(damping)
	for r, mass := range p.flow.share(stage.P, law, weights.Row(t)) {
		columns, probabilities := stage.P.DistinctRow(r)
		p.noise.AddSquare(mass, columns, probabilities)
		p.choice.AddSquare((stages+noiseShare)*mass, columns, probabilities)
	}
	chain := mdp.Policy{Probabilities: [][]float64{weights.Row(t)}}.Chain(stage, 0, p.progress).P
	for s, mass := range law {
		columns, probabilities := chain.Row(s)
		p.choice.AddSquare(-stages*mass*floats.Sum(weights.Row(t)[s*stage.Actions:][:stage.Actions]), columns, probabilities)
	}
	p.banded = p.noise.Factor() && p.choice.Factor()
	return mostProducts
}

// useBands makes all later solves use the bands.
func (p *preconditioner) useBands() {
	p.noise, p.choice = newton.NewBand(len(p.g), p.width, p.progress), newton.NewBand(len(p.g), p.width, p.progress)
}

func (p *preconditioner) apply(dst, x []float64) {
	if !p.banded {
		vec.Divide(dst, x, p.diagonal)
		return
	}
	p.noise.Solve(dst, x)
	p.choice.Solve(p.part, x)
	vec.Add(dst, dst, p.part)
}
