package control

import "slices"

// support follows where a policy can be, however unlikely. Its chance of being there may underflow.
type support struct {
	policy *chances
	*flow
	time          int
	states, taken []float64
}

func newSupport(f *flow, policy *chances, initial []float64) *support {
	return &support{policy: policy, flow: f, states: initial}
}

// at returns a vector that is positive where ρ_t is. t must not decrease.
func (u *support) at(t int) []float64 {
	for ; u.time < t; u.time++ {
		if u.time == 0 {
			u.states = slices.Clone(u.states)
		}
		u.taken = append(u.taken[:0], u.policy.at(u.time)...)
		u.step(u.states, u.policy.model.Stage(u.time).P, indicate(u.states), indicate(u.taken))
	}
	return u.states
}

func indicate(chances []float64) []float64 {
	for i, p := range chances {
		if p > 0 {
			chances[i] = 1
		}
	}
	return chances
}
