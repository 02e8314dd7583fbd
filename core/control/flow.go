package control

import (
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// flow carries mass forward through a model.
type flow struct {
	pace *kernel.Pace
	// mass is what moves by each distinct row.
	mass []float64
}

// step sets next(s') to Σ from(s) policy(a|s) P(s'|s,a). next may be from.
func (f *flow) step(next []float64, p *kernel.Matrix, from, policy []float64) {
	f.mass = mdp.Resize(f.mass, p.Distinct())
	p.Share(f.mass, from, policy, f.pace)
	f.push(next, p)
}

// follow is step in place, and spells out no table for a policy of actions.
func (f *flow) follow(law []float64, c *chances, t int) {
	p := c.model.Stage(t).P
	if c.policy.Actions == nil {
		f.step(law, p, law, c.at(t))
		return
	}
	f.mass = mdp.Resize(f.mass, p.Distinct())
	clear(f.mass)
	for s, a := range mdp.AtStage(c.policy.Actions, t) {
		f.mass[p.RowOf[s*c.model.Actions+int(a)]] += law[s]
	}
	f.pace.Spend(5 * len(law))
	f.push(law, p)
}

// vary turns a change of the law from into the change of the next law, in place,
// where each policy(a|s) changes by tilt(s,a) too.
func (f *flow) vary(change []float64, p *kernel.Matrix, from, policy, tilt []float64) {
	f.mass = mdp.Resize(f.mass, p.Distinct())
	p.ShareTilted(f.mass, change, from, policy, tilt, f.pace)
	f.push(change, p)
}

func (f *flow) push(next []float64, p *kernel.Matrix) {
	f.pace.Spend(200)
	p.Push(next, f.mass, f.pace)
}
