package bounds

import (
	"slices"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// exactTolerance is used for the true model whatever the call's tolerance: the gap is a difference of its values.
const exactTolerance = 1e-13

// exact is the loss itself, found by evaluating π̂ in the true model:
//
//	gap = V^π̂ − V*       regret_t(s) = Q*_t(s, π̂(s)) − V*_t(s)
//
// The gap is also the value of π̂ when the cost is the regret.
type exact struct {
	optimum *plan
	// policy is π̂∘φ, at the current stage.
	policy           []int32
	policyValue, gap []float64
	follower         *mdp.Follower
	pace             *kernel.Pace

	// These keep every stage, since the loss is split by a pass forward in time.
	regrets  mdp.Staged[float64]
	policies mdp.Staged[int32]
}

func newExact(optimum *plan, policy []int32, splitLoss bool, pace *kernel.Pace) *exact {
	m := optimum.model
	r := &exact{
		optimum: optimum, policy: policy, policyValue: slices.Clone(m.Terminal), gap: make([]float64, m.States),
		follower: mdp.NewFollower(m.States, m.Discount, pace), pace: pace,
	}
	if splitLoss || m.Horizon == 0 {
		r.regrets, r.policies = mdp.NewStaged[float64](m.Periods(), m.States), mdp.NewStaged[int32](m.Periods(), m.States)
	}
	return r
}

func (r *exact) step(t int) {
	m := r.optimum.model
	r.policies.Set(t, r.policy)
	regret := r.regrets.Row(t)
	for s := range regret {
		best := r.optimum.value[s]
		if m.Horizon == 0 {
			// Against Q* itself, so that the error in V* leaves no regret where the policies agree.
			best = r.optimum.q(t, s*m.Actions+int(r.optimum.policy[s]))
		}
		regret[s] = max(0, r.optimum.q(t, s*m.Actions+int(r.policy[s]))-best)
	}
	if m.Horizon > 0 {
		mdp.Policy{Actions: [][]int32{r.policy}}.Step(r.follower, m.Stage(t), 0, r.policyValue)
		kernel.Subtract(r.gap, r.policyValue, r.optimum.value)
		kernel.AtLeast(r.gap, r.gap, 0)
		return
	}
	kernel.AtLeast(r.gap, r.discountedSum(regret), 0)
	kernel.Add(r.policyValue, r.optimum.value, r.gap)
}

// discountedSum returns the value of π̂ with no horizon, for a cost on the states.
func (r *exact) discountedSum(cost []float64) []float64 {
	m := r.optimum.model
	chain := follow(r.policy, m.Stage(0).Cost, m.Stage(0).P, r.pace)
	return settle(m, mdp.NewStage(cost, chain.P), exactTolerance, nil, r.pace).Value
}

// lossByCell splits the gap from a starting law among the cells:
//
//	Σ_t Σ over s in the fibre of γᵗ Pr(π̂ is in s at t) · regret_t(s)
func (r *exact) lossByCell(initial []float64, phi *abstraction.Map) []float64 {
	m := r.optimum.model
	loss := make([]float64, phi.Cells)
	law := slices.Clone(initial)
	if m.Horizon == 0 {
		law = occupancy(follow(r.policy, m.Stage(0).Cost, m.Stage(0).P, r.pace).P, initial, m.Discount, r.pace)
	}
	next := make([]float64, m.States)
	for t := range m.Periods() {
		p, policy, regret := m.Stage(t).P, r.policies.Row(t), r.regrets.Row(t)
		clear(next)
		for s, chance := range law {
			if chance > 0 {
				loss[phi.Of[s]] += chance * regret[s]
				p.AddRow(next, int(p.RowOf[s*m.Actions+int(policy[s])]), m.Discount*chance)
			}
			r.pace.Spend(10 + p.Entries()/p.Distinct())
		}
		law, next = next, law
	}
	return loss
}

// occupancy returns the discounted visits Σ_t γᵗ Pr(s at t) of a chain.
func occupancy(chain *kernel.Matrix, initial []float64, discount float64, pace *kernel.Pace) []float64 {
	visits, mass := make([]float64, len(initial)), make([]float64, chain.Distinct())
	law, next := slices.Clone(initial), make([]float64, len(initial))
	for weight := 1.0; ; weight *= discount {
		clear(mass)
		for s, chance := range law {
			mass[chain.RowOf[s]] += chance
		}
		chain.Push(next, mass, pace)
		change := 0.0
		for s, chance := range law {
			change += max(chance-next[s], next[s]-chance)
		}
		// All later laws are within change a step of this one, so they are counted as this one.
		if weight*change/(1-discount) <= mdp.DefaultTolerance*(1-discount) || change <= 8*rounding {
			kernel.SumScaled(visits, visits, weight/(1-discount), law)
			return visits
		}
		kernel.SumScaled(visits, visits, weight, law)
		law, next = next, law
		pace.Spend(200 + 10*len(law))
	}
}
