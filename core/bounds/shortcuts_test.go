package bounds

import (
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
	"mdpbounds/core/uncertainty"
)

// Every test here then crosses the ends of blocks, as a large model does.
func init() { vec.PairsPerBlock = 7 }

// sparse draws a model of one stage, with short rows and close actions.
func (d dice) sparse(states, actions, horizon int) *plain {
	row := func(int) []float64 {
		row := make([]float64, states)
		for _, p := range d.law(12) {
			row[d.IntN(states)] += p
		}
		return row
	}
	uniform := func(int) float64 { return d.Float64() }
	return &plain{
		horizon: horizon, discount: 0.9, terminal: tabulate(states, uniform), positions: tabulate(states, func(s int) float64 { return float64(s) }),
		cost: [][][]float64{tabulate(states, func(int) []float64 { return tabulate(actions, uniform) })},
		p:    [][][][]float64{tabulate(states, func(int) [][]float64 { return tabulate(actions, row) })},
	}
}

// everySet returns errors of each kind around a model.
func everySet(m *plain) map[string]*uncertainty.Errors {
	scaled := func(factor float64) mdp.Rows {
		entries := slices.Concat(slices.Concat(m.p[0]...)...)
		return mdp.Rows{Columns: m.states(), Values: tabulate(len(entries), func(k int) float64 { return min(1, factor*entries[k]) })}
	}
	kl := uncertainty.Ball(ambiguity.KL, 0, 0.05)
	kl.OwnSupport = true
	return map[string]*uncertainty.Errors{
		"tv": uncertainty.Ball(ambiguity.TV, 0.01, 0.1), "wasserstein": uncertainty.Ball(ambiguity.Wasserstein, 0.01, 0.3), "kl": kl,
		"intervals": {Intervals: &uncertainty.Intervals{Low: scaled(0.6), High: scaled(1.4)}},
	}
}

// A stage that recurs has its ceilings carried along, and its policy's rows packed. Copies of it have neither.
func TestARecurringStageGivesWhatItsCopiesDo(t *testing.T) {
	once := dice{rand.New(rand.NewPCG(9, 9))}.sparse(150, 9, 14)
	copies := *once
	copies.cost, copies.p = slices.Repeat(once.cost, once.horizon), slices.Repeat(once.p, once.horizon)
	for name, errors := range everySet(once) {
		options := Options{Bounds: []string{"robust"}}
		got, want := must(Within(once.load(t), errors, options))(t), must(Within(copies.load(t), errors, options))(t)
		expectClose(t, name+": the bound", got.Least.Data, want.Least.Data, 1e-10)
		expectClose(t, name+": U", got.Interval.Upper.Data, want.Interval.Upper.Data, 1e-10)
		expectClose(t, name+": L", got.Interval.Lower.Data, want.Interval.Lower.Data, 1e-10)
	}
}

// The search for the minimax policy also serves as its evaluation.
func TestMinimaxGivesWhatItsPolicyDoes(t *testing.T) {
	for _, horizon := range []int{0, 14} {
		m := dice{rand.New(rand.NewPCG(9, 9))}.sparse(150, 9, horizon)
		if horizon == 0 {
			clear(m.terminal)
		}
		for name, errors := range everySet(m) {
			got := must(Within(m.load(t), errors, Options{Bounds: []string{"robust"}, Minimax: true}))(t)
			policy := &mdp.Policy{Actions: tabulate(max(1, horizon), got.Policy.Row)}
			want := must(Within(m.load(t), errors, Options{Bounds: []string{"robust"}, Policy: policy}))(t)
			expectClose(t, name+": the bound", got.Least.Data, want.Least.Data, 1e-8)
			expectClose(t, name+": the policy's worst", got.PolicyInterval.Upper.Data, want.PolicyInterval.Upper.Data, 1e-8)
		}
	}
}
