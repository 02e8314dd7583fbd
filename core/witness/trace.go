package witness

import (
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// trace is what a policy does in a model: its discounted visits to each state at each stage, and its values one stage on.
type trace struct {
	policy       mdp.Policy
	visits, next [][]float64
	// last is the discounted law at the end of the horizon.
	last []float64
}

// trace takes the policy's values, or nil if they are not defined.
func (x *search) trace(m *mdp.Model, policy mdp.Policy, values *dp.Solution) *trace {
	tr := &trace{policy: policy}
	tr.last = dp.Forward(m, policy, x.initial, x.progress, func(t int, visits []float64) {
		next := make([]float64, m.States)
		if t+1 == m.Horizon {
			copy(next, m.Terminal)
		} else if values != nil {
			copy(next, values.Value.Row(min(t+1, m.Periods()-1)))
		}
		tr.visits, tr.next = append(tr.visits, bounded(slices.Clone(visits))), append(tr.next, bounded(next))
	})
	return tr
}

// takes returns the discounted visits to a pair at a stage.
func (tr *trace) takes(t, s, a, actions int) float64 {
	return tr.visits[t][s] * tr.policy.Chance(t, s, a, actions)
}

// addValues adds to direction, at some states, factor times the next values of each visit to a pair from stage first until end.
func (tr *trace) addValues(direction []float64, states []int32, factor float64, first, end, pair, actions int) {
	s, a := pair/actions, pair%actions
	for t := first; t < end; t++ {
		switch weight, next := factor*tr.takes(t, s, a, actions), tr.next[t]; {
		case weight == 0:
		case len(states) == len(direction):
			vec.AddScaled(direction, weight, next)
		default:
			for _, j := range states {
				direction[j] += weight * next[j]
			}
		}
	}
}

// bounded puts a large number in the place of each infinity.
func bounded(v []float64) []float64 {
	const large = 1e120
	for s, x := range v {
		if math.Abs(x) > large {
			v[s] = math.Copysign(large, x)
		}
	}
	return v
}

// weighted returns the trace with each state's visits scaled. Against the same trace, that makes a state's rows worse or better.
func (tr *trace) weighted(factor func() float64) *trace {
	scaled := &trace{policy: tr.policy, next: tr.next, last: slices.Clone(tr.last)}
	for _, visits := range tr.visits {
		scaled.visits = append(scaled.visits, slices.Clone(visits))
	}
	for s := range scaled.last {
		by := factor()
		scaled.last[s] *= by
		for _, visits := range scaled.visits {
			visits[s] *= by
		}
	}
	return scaled
}
