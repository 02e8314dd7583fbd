// Package witness finds an actual model within some errors in which a policy loses much.
// The worst loss then lies between that model's and the bound.
package witness

import (
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/mdp"
)

// Witness is a model, what a policy loses in it from the starting law, and what is best there.
type Witness struct {
	Gap          float64
	Model        *mdp.Model
	BetterPolicy mdp.Policy
}

// tolerance is fine, because the gap is a difference of values.
const tolerance = 1e-12

// In returns what a checked policy loses in a model. Where that has no optimum, nothing is shown to be lost.
func In(m *mdp.Model, policy mdp.Policy, initial []float64, progress *mdp.Progress) *Witness {
	w, _, _ := compare(m, policy, initial, progress)
	return w
}

// MeanCost returns a checked policy's cost from the starting law, or +Inf if that is not defined.
func MeanCost(m *mdp.Model, policy mdp.Policy, initial []float64, progress *mdp.Progress) float64 {
	own := solve(m, &policy, progress)
	if own == nil {
		return math.Inf(1)
	}
	return mdp.Expectation(initial, own.Value.Row(0))
}

// compare also returns the policy's values and the optimal ones, in cost terms, unless either is not defined.
func compare(m *mdp.Model, policy mdp.Policy, initial []float64, progress *mdp.Progress) (w *Witness, own, best *dp.Solution) {
	w = &Witness{Model: m, BetterPolicy: policy}
	if own, best = solve(m, &policy, progress), solve(m, nil, progress); own == nil || best == nil {
		return w, nil, nil
	}
	for s, value := range own.Value.Row(0) {
		if least := best.Value.Row(0)[s]; initial[s] > 0 && value > least {
			w.Gap += initial[s] * (value - least)
		}
	}
	// The loss is a floor under the worst one, so it is rounded down.
	if w.Gap -= own.Accuracy + best.Accuracy; !(w.Gap > 0) {
		w.Gap = 0
	}
	w.BetterPolicy = mdp.Policy{Actions: slices.Collect(slices.Chunk(best.Policy.Data, m.States))}
	return w, own, best
}

// solve returns the values of a policy or, with none, the optimal ones. It returns nil if they are not defined.
func solve(m *mdp.Model, policy *mdp.Policy, progress *mdp.Progress) (solution *dp.Solution) {
	inCosts, options := *m, mdp.Options{Tolerance: tolerance, Progress: progress}
	inCosts.Reward = false
	var err error
	progress.Part(0, 0, func() {
		if policy == nil {
			solution, err = dp.Solve(&inCosts, options)
		} else {
			solution, err = dp.Evaluate(&inCosts, *policy, options)
		}
	})
	if err != nil {
		return nil
	}
	return solution
}
