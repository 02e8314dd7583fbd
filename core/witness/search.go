package witness

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
	"mdpbounds/core/uncertainty"
)

const (
	// The search tries between fewestModels and mostModels, as budget allows. That is counted in transitions times stages.
	fewestModels, mostModels, budget = 8, 240, 100_000_000
	// stagesWithoutHorizon is what solving a model with no horizon costs, in stages.
	stagesWithoutHorizon = 100
)

// search climbs on the loss. For a fixed rival, nature's best response is an extreme row for each pair,
// and for a fixed model the best rival is its optimal policy. It takes those in turn, from several starts.
type search struct {
	model    *mdp.Model
	errors   *uncertainty.Uncertainty
	policy   mdp.Policy
	initial  []float64
	progress *mdp.Progress

	worst *Witness
	// left counts the models that may still be tried, and aims is the work that each may spend on pairs of their own direction.
	left, aims int
}

// Search returns the worst model that it finds for a checked policy. It is the same at every stage, unless the
// model or the errors have stages. suspects says how much each pair may gain on the policy, and where to look first.
func Search(m *mdp.Model, errors *uncertainty.Uncertainty, policy mdp.Policy, initial, suspects []float64, progress *mdp.Progress) *Witness {
	models := max(fewestModels, min(mostModels, budget/(cmp.Or(m.Horizon, stagesWithoutHorizon)*m.Stage(0).P.Entries())))
	x := &search{model: m, errors: errors, policy: policy, initial: initial, progress: progress, left: models, aims: 10 * budget / models}
	own := x.trace(m, policy, solve(m, &policy, progress))
	switches := x.rank(suspects, own)

	x.climb(own, x.rivalTrace(m, x.switched(policy, switches)))
	x.climb(own.weighted(func() float64 { return 2 }), own)
	x.climb(own.weighted(func() float64 { return 0.5 }), own)
	random := rand.New(rand.NewPCG(1, 1))
	for k := 0; x.left > 0 && k < min(len(switches), mostModels/8); k++ {
		x.climb(own, x.rivalTrace(m, x.switched(policy, switches[k:k+1])))
		// The same switch may also add to the worst model so far.
		rival, pair := x.worst.BetterPolicy, int(switches[k])
		if x.left > 0 && x.worst.Gap > 0 && rival.Chance(0, pair/m.Actions, pair%m.Actions, m.Actions) == 0 {
			worst := x.worst.Model
			x.climb(x.trace(worst, policy, solve(worst, &policy, progress)), x.rivalTrace(worst, x.switched(rival, switches[k:k+1])))
		}
		if x.left > 0 && k%4 == 3 {
			x.climb(own.weighted(func() float64 { return 0.5 + random.Float64() }), own)
		}
	}
	return x.worst
}

// rank returns the pairs that may gain on the policy, those that may gain most first.
func (x *search) rank(suspects []float64, own *trace) (pairs []int32) {
	actions, weight := x.model.Actions, make([]float64, len(suspects))
	for pair, gain := range suspects {
		if s := pair / actions; gain > 0 && x.policy.Chance(0, s, pair%actions, actions) < 1 {
			visits := 1e-9
			for _, stage := range own.visits {
				visits += stage[s]
			}
			pairs, weight[pair] = append(pairs, int32(pair)), gain*visits
		}
	}
	vec.SortBy(pairs, func(pair int32) float64 { return -weight[pair] }, x.progress)
	return pairs
}

// switched returns a sure policy that takes the given pairs, the earlier ones first, and otherwise the likeliest action of policy.
func (x *search) switched(policy mdp.Policy, pairs []int32) (rival mdp.Policy) {
	m := x.model
	for t := range max(policy.Stages(), len(m.Stages)) {
		actions := make([]int32, m.States)
		for s := range actions {
			if policy.Actions != nil {
				actions[s] = mdp.AtStage(policy.Actions, t)[s]
			} else {
				chances := mdp.AtStage(policy.Probabilities, t)[s*m.Actions:][:m.Actions]
				actions[s] = int32(slices.Index(chances, slices.Max(chances)))
			}
		}
		for _, pair := range slices.Backward(pairs) {
			if m.Stage(t).Allows(int(pair)) {
				actions[pair/int32(m.Actions)] = pair % int32(m.Actions)
			}
		}
		rival.Actions = append(rival.Actions, actions)
	}
	return rival
}

func (x *search) rivalTrace(m *mdp.Model, rival mdp.Policy) *trace {
	return x.trace(m, rival, solve(m, &rival, x.progress))
}

// climb alternates from a start until the loss stops growing.
func (x *search) climb(own, rival *trace) {
	const enoughGain = 1.001
	for last, first := -1.0, true; first || x.left > 0; first = false {
		x.left--
		m := x.respond(own, rival)
		found, ownValues, bestValues := compare(m, x.policy, x.initial, x.progress)
		if x.worst == nil || found.Gap > x.worst.Gap {
			x.worst = found
		}
		if ownValues == nil || found.Gap <= enoughGain*last || (found.Gap == 0 && !first) {
			return
		}
		last, own = found.Gap, x.trace(m, x.policy, ownValues)
		if found.Gap > 0 {
			rival = x.trace(m, found.BetterPolicy, bestValues)
		} else {
			rival = x.rivalTrace(m, rival.policy)
		}
	}
}
