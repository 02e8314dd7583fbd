package dp

import (
	"math"
	"slices"

	"mdpbounds/core/internal/linsolve"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// policy returns actions that attain v. A near tie loses a little at each step, and there may be very many. So the
// tie rule's policy is evaluated, and the states that miss their value go back to choice. If some still do, all do.
func (e *episodes) policy(v []float64, accuracy float64) []int32 {
	if e.actions == 1 {
		return make([]int32, len(v))
	}
	allowed := mdp.DefaultTolerance * max(e.precision.Unit, vec.MaxAbs(v))
	strict := make([]bool, len(v))
	for tries := 0; tries < 2 && accuracy <= allowed; tries++ {
		policy, strays := e.breakTies(v, strict)
		if !strays {
			return policy
		}
		chain := mdp.Policy{Actions: [][]int32{policy}}.Chain(e.stage, 0, e.progress)
		followed, missed := solveEpisodes(chain, e.precision, e.progress), false
		for s, value := range followed.Value {
			if e.infinite[s] == 0 && !(math.Abs(value-v[s])+followed.Accuracy <= allowed/2+accuracy) {
				strict[s], missed = true, true
			}
		}
		if !missed {
			return policy
		}
	}
	policy, _ := e.breakTies(v, slices.Repeat([]bool{true}, len(v)))
	return policy
}

// breakTies returns the lowest-numbered tied actions, except where those would put off for ever what v promises.
// In a strict state only choice ties, and the moves inside a component. strays says whether any other was taken.
func (e *episodes) breakTies(v []float64, strict []bool) (policy []int32, strays bool) {
	e.weigh(e.costs, v)
	policy, tied, ends := make([]int32, len(v)), slices.Clone(e.Inside), make([]bool, len(v))
	for s, value := range v {
		if e.infinite[s] != 0 {
			policy[s], ends[s] = int32(e.stage.FirstAllowed(s)), true
			continue
		}
		tie := TieTolerance(value, e.precision.Unit)
		ends[s] = e.choice[s] == linsolve.Stop || (!strict[s] && e.stop[s] <= value+tie)
		for a := e.actions - 1; a >= 0; a-- {
			pair := s*e.actions + a
			tied[pair] = tied[pair] || pair == int(e.choice[s]) || (!strict[s] && e.q[pair] <= value+tie)
			if tied[pair] && (ends[s] || !e.stage.Stays(pair)) {
				policy[s] = int32(a)
			}
		}
		e.progress.Spend(20 + 5*e.actions)
	}
	spare := func(pair int) bool { return tied[pair] }
	e.attract(ends, policy, spare)
	if e.hasten(policy, tied, ends) {
		e.attract(ends, policy, spare)
	}
	for s, a := range policy {
		pair := s*e.actions + int(a)
		stops := ends[s] && e.choice[s] != linsolve.Stop
		strays = strays || (e.infinite[s] == 0 && (stops || (!e.Inside[pair] && pair != int(e.choice[s]))))
	}
	return policy, strays
}

// hasten lets the states of a larger component that must be left take the tied actions that end soonest. The
// lowest-numbered may drift from the way out, and take longer than any run could last. It says whether there was any.
func (e *episodes) hasten(policy []int32, tied, ends []bool) bool {
	shared := make([]bool, len(policy))
	for s, head := range e.Head {
		shared[head] = shared[head] || (int(head) != s && !ends[s])
	}
	if !slices.Contains(shared, true) {
		return false
	}
	steps := slices.Repeat([]float64{math.Inf(1)}, len(tied))
	for pair := range steps {
		s := pair / e.actions
		if taken := pair%e.actions == int(policy[s]); taken && ends[s] {
			steps[pair] = 0
		} else if taken || (shared[e.Head[s]] && tied[pair] && !ends[s]) {
			steps[pair] = 1
		}
		e.progress.Spend(10)
	}
	copy(policy, solveDiscounted(mdp.NewStage(steps, e.stage.P), Precision{Discount: NearlyOne, Tolerance: mdp.DefaultTolerance, Unit: 1}, nil, e.progress).Policy)
	return true
}
