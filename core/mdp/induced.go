package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// InducedChain returns the policy's Markov chain: one matrix for all stages, or one for each.
//
//	K_t(s,s') = Σ π_t(a|s) P_t(s'|s,a)
func InducedChain(m *Model, policy Policy, pace *kernel.Pace) ([]*kernel.Matrix, error) {
	if err := policy.Check("policy", m); err != nil {
		return nil, err
	}
	chain := make([]*kernel.Matrix, max(policy.Stages(), len(m.Stages)))
	for t := range chain {
		chain[t] = policy.Chain(m.Stage(t), t, pace).P
		pace.Report(float64(t+1) / float64(len(chain)))
		pace.Spend(500 + 20*m.States)
	}
	return chain, nil
}

// ValueFromQ returns v(s) = Σ π_t(a|s) q(s,a). Where the policy never goes, q is not read.
func ValueFromQ(m *Model, policy Policy, t int, q []float64) ([]float64, error) {
	if err := policy.Check("policy", m); err != nil {
		return nil, err
	}
	if err := CheckLength("q", len(q), m.States*m.Actions); err != nil {
		return nil, err
	}
	if err := m.checkStage(t); err != nil {
		return nil, err
	}
	for pair, x := range q {
		if s, a := pair/m.Actions, pair%m.Actions; !(math.Abs(x) <= math.MaxFloat64) && policy.Chance(t, s, a, m.Actions) > 0 {
			return nil, Invalid(At("q", s, a), "is %v, and the policy takes that action. Give a finite number.", x)
		}
	}
	v := make([]float64, m.States)
	policy.Select(v, q, t)
	return v, nil
}

// Chance returns π_t(a|s), in a model with the given number of actions.
func (p Policy) Chance(t, s, a, actions int) float64 {
	switch {
	case p.Actions == nil:
		return AtStage(p.Probabilities, t)[s*actions+a]
	case int(AtStage(p.Actions, t)[s]) == a:
		return 1
	}
	return 0
}
