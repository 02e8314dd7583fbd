// Package control changes a policy at a price: its KL divergence from a reference policy.
//
// π is the reference, π' the policy found, and ρ_t the law of the state at time t under π'.
package control

import "mdpbounds/core/mdp"

// chances reads any policy as a table of probabilities. The zero Policy stands
// for the one that is even over the allowed actions.
type chances struct {
	model  *mdp.Model
	policy mdp.Policy
	table  []float64
	filled int // The entry of the policy's list, or the model's, that table holds.
}

func newChances(path string, m *mdp.Model, policy mdp.Policy) (*chances, error) {
	if policy.Stages() > 0 {
		if err := policy.Check(path, m); err != nil {
			return nil, err
		}
	}
	return &chances{model: m, policy: policy, filled: -1}, nil
}

// at returns π_t, which is good until the next call.
func (c *chances) at(t int) []float64 {
	if c.policy.Probabilities != nil {
		return mdp.AtStage(c.policy.Probabilities, t)
	}
	if t = min(t, max(c.policy.Stages(), len(c.model.Stages))-1); t == c.filled {
		return c.table
	}
	stage := c.model.Stage(t)
	c.table, c.filled = mdp.Resize(c.table, len(stage.Cost)), t
	clear(c.table)
	for s := range c.model.States {
		first := s * stage.Actions
		row := c.table[first : first+stage.Actions]
		if c.policy.Actions != nil {
			row[mdp.AtStage(c.policy.Actions, t)[s]] = 1
			continue
		}
		allowed := 0.0
		for a := range row {
			if stage.Allows(first + a) {
				row[a] = 1
				allowed++
			}
		}
		for a := range row {
			row[a] /= allowed
		}
	}
	return c.table
}
