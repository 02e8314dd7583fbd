// Package regret finds a policy's loss in a known model as the sum of its regrets, Q*(s,π) − V*(s).
// Unlike a difference of two values, that shows a loss which is far below their last digit, and where it is made.
package regret

import (
	"math"
	"slices"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
	"mdpbounds/core/recursion"
)

// Regrets is a policy's regret in each state, at the current stage.
type Regrets struct {
	*recursion.Schedule
	model   *mdp.Model
	policy  *recursion.Policy
	current []float64
}

// New follows the regrets against a model's optimum. Costs and futures are compared apart, so that neither hides the other.
func New(schedule *recursion.Schedule, m *mdp.Model, optimum *recursion.Plan, policy *recursion.Policy) *Regrets {
	r, future := &Regrets{schedule, m, policy, make([]float64, m.States)}, optimum.Q(schedule.Constant(0))
	excess := make([]float64, m.Actions)
	r.EachBlock(m.States, func(from, to int) {
		costs, futures := m.Stage(r.Stage).Cost, future(from, to)
		for state := from; state < to; state++ {
			cost, future := costs[state*m.Actions:][:len(excess)], futures[(state-from)*m.Actions:][:len(excess)]
			best, least := optimum.Policy.Actions[state], 0.0
			for a := range excess {
				if excess[a] = (cost[a] - cost[best]) + (future[a] - future[best]); excess[a] < least {
					least = excess[a]
				}
			}
			if policy.Actions != nil {
				r.current[state] = excess[policy.Actions[state]] - least
				continue
			}
			r.current[state] = 0
			for a, chance := range policy.Chances[state*m.Actions:][:len(excess)] {
				if chance > 0 {
					r.current[state] += chance * (excess[a] - least)
				}
			}
		}
	})
	return r
}

// solverNoise is the share of the largest loss below which a solver's result may be only its own error.
const solverNoise = 1e-13

// Total returns the policy's value when the cost is the regret. With a horizon or a discount, that is its loss.
func (r *Regrets) Total() *recursion.Values {
	m, total := r.model, r.NewValues(make([]float64, r.model.States))
	operator := dp.NewPolicyOperator(m.States, m.Discount, r.Progress)
	r.Each(func() {
		if r.Stationary() {
			r.Settle(total, mdp.NewStage(r.current, r.policy.Frozen().Chain(m.Stage(0), 0, r.Progress).P))
			for noise, state := solverNoise*vec.MaxAbs(total.Now), 0; state < m.States; state++ {
				if r.current[state] == 0 && total.Now[state] <= noise {
					total.Now[state] = 0
				}
			}
			return
		}
		copy(total.Now, total.Next)
		operator.Step(r.policy.Current(), m.Stage(r.Stage), 0, total.Now)
		vec.Add(total.Now, r.current, operator.Future)
	})
	return total
}

// ByCell returns a function that, after the run, shares the loss from a starting law among the cells:
//
//	Σ_t Σ over s in the fibre of γᵗ Pr(π is in s at t) · regret_t(s)
func (r *Regrets) ByCell(phi *abstraction.Map) func(initial []float64) []float64 {
	policy, regrets := r.Remember(r.policy), make([][]float64, r.model.Periods())
	r.Each(func() { regrets[r.Stage] = slices.Clone(r.current) })
	return func(initial []float64) []float64 {
		loss := make([]float64, phi.Cells)
		dp.Forward(r.model, *policy, initial, r.Progress, func(t int, visits []float64) {
			for state, count := range visits {
				if part := count * regrets[t][state]; !math.IsNaN(part) {
					loss[phi.Of[state]] += part
				}
			}
		})
		return loss
	}
}
