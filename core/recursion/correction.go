package recursion

import (
	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
)

// correction hastens a fixed point against nature, whose problem costs far more than a product. While nature
// moves little mass, the change of one step goes on much as it would under the stage's own rows:
//
//	T v + D d + D² d + …      d = T v − v
//
// That is only a guess at the next values, so no fault in it can make a bound false.
type correction struct {
	operator *dp.PolicyOperator
	change   []float64
}

const (
	// Where a sample of states lets more mass than this move, on average, the stage's rows are no guide.
	sampledStates, mostMoved = 32, 0.25
	// A correction ends once its terms have shrunk to this share, or number mostTerms.
	correctedShare, mostTerms = 0.03, 12
	// After a trial, corrections are given up once a step leaves more than this share of the last change.
	trialSteps, correctedRate = 2, 0.5
)

// newCorrection returns nil where there is no one action in each state to follow, or nature is absent or too strong.
func (r *recursion) newCorrection() *correction {
	if r.nature == nil || r.ceiling != nil || (r.policy != nil && r.policy.Actions == nil) {
		return nil
	}
	s, states, moved := r.schedule, len(r.v.Now), 0.0
	for k := range sampledStates {
		state := k * states / sampledStates
		moved += r.nature.Set().Moved(state*s.model.Actions + r.stage().FirstAllowed(state))
	}
	if moved > mostMoved*sampledStates {
		return nil
	}
	if r.policy == nil {
		r.taken = make([]int32, states)
	}
	return &correction{dp.NewPolicyOperator(states, s.model.Discount, s.Progress), make([]float64, states)}
}

// correct adds the correction to next, which is a step from the current values.
func (r *recursion) correct(c *correction, next []float64) {
	actions := r.taken
	if r.policy != nil {
		actions = r.policy.Actions
	}
	vec.Subtract(c.change, next, r.v.Now)
	_, first := vec.Midrange(c.change)
	for range mostTerms {
		c.operator.Apply(r.stage(), c.change, actions)
		copy(c.change, c.operator.Future)
		// A state that stops takes no part.
		for state := 0; r.payoff != nil && state < len(next); state++ {
			if next[state] <= r.payoff.Now[state]*(1+4*r.share) {
				c.change[state] = 0
			}
		}
		if r.end != nil {
			c.change[r.end.state] = 0
		}
		vec.Add(next, next, c.change)
		if _, radius := vec.Midrange(c.change); radius <= correctedShare*first {
			return
		}
	}
}
