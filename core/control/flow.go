package control

import (
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// flow carries mass forward through a model.
type flow struct {
	pace *kernel.Pace
	// mass is what last moved by each distinct row.
	mass []float64
}

// step sets next(s') to Σ from(s) policy(a|s) P(s'|s,a). next may be from.
func (f *flow) step(next []float64, p *kernel.Matrix, from, policy []float64) {
	f.mass = mdp.Resize(f.mass, p.Distinct())
	p.Share(f.mass, from, policy, f.pace)
	p.Push(next, f.mass, f.pace)
	f.pace.Spend(100)
}
