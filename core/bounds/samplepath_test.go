package bounds

import (
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/dp"
	"mdpbounds/core/mdp"
)

// optionsFor draws candidate sets that hold the true optimum, or none.
func (d dice) optionsFor(t testing.TB, p drawn) Options {
	options := defaults()
	if d.oneIn(2) {
		optimum := must(dp.Solve(p.pair.Truth, mdp.Options{Tolerance: exactTolerance}))(t)
		options.Candidates = d.candidates(optimum.Policy, p.truth.actions())
	}
	return options
}

func TestSamplePathBoundsMatchTheirFormulas(t *testing.T) {
	forSeeds(t, 250, func(t *testing.T, d dice) {
		p := d.problem(t, 7, d.IntN(5))
		if d.oneIn(12) {
			// Large and long enough for states to be skipped.
			p = d.problem(t, 150, 12)
		}
		options := d.optionsFor(t, p)
		r := must(Compute(p.pair, options))(t)
		hat := unload(p.pair.Approximate, p.pair.Approximate.Stages)
		upper, lower, size, m := samplePathBounds(p.truth, hat, p.pair.Map.Of, r.Policy, options.Candidates)
		tolerance := 1e-12 + r.Rounding
		if p.truth.horizon == 0 {
			tolerance = 1e-6
		}
		expectClose(t, "α⁺", r.Alpha.Upper.Data, upper, tolerance)
		expectClose(t, "α⁻", r.Alpha.Lower.Data, lower, tolerance)
		expectClose(t, "signed", r.Bound("signed").Data, minus(upper, lower), tolerance)
		expectClose(t, "absolute", r.Bound("absolute").Data, times(2, size), tolerance)
		expectClose(t, "supNorm", r.Bound("supNorm").Data, times(2, m), tolerance)
		expectClose(t, "gap", r.Exact.Gap.Data, p.truth.gapOf(r.Policy), tolerance)
	})
}

func TestBoundsAreOrdered(t *testing.T) {
	forSeeds(t, 400, func(t *testing.T, d dice) {
		p := d.problem(t, 40, d.IntN(8))
		options := d.optionsFor(t, p)
		if d.oneIn(4) {
			options.Candidates = Candidates{Optimal: true}
		}
		r := must(Compute(p.pair, options))(t)
		chain := [][]float64{make([]float64, len(r.Least.Data)), r.Exact.Gap.Data, r.Bound("signed").Data, r.Bound("absolute").Data, r.Bound("supNorm").Data}
		for k, name := range []string{"0 ≤ gap", "gap ≤ signed", "signed ≤ absolute", "absolute ≤ supNorm"} {
			expectAtMost(t, name, chain[k], chain[k+1], []float64{0, 0, r.Rounding, r.Rounding}[k])
		}
		expectAtMost(t, "low ≤ V*", r.Interval.Lower.Data, r.Exact.OptimalValue.Data, 0)
		expectAtMost(t, "V^π̂ ≤ high", r.Exact.PolicyValue.Data, r.Interval.Upper.Data, 0)
	})
}

func TestGapAgreesWithTryingEveryPolicy(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, d dice) {
		p := d.problem(t, 3, d.IntN(3))
		m, r := p.truth, must(Compute(p.pair, defaults()))(t)
		best := slices.Repeat([]float64{infinity}, m.states())
		policy := mdp.NewStaged[int32](max(1, m.horizon), m.states())
		var try func(at int)
		try = func(at int) {
			if at == len(policy.Data) {
				for s, value := range m.valueOf(policy)[0] {
					best[s] = min(best[s], value)
				}
				return
			}
			for a := range m.actions() {
				if policy.Data[at] = int32(a); m.allows(at/m.states(), at%m.states(), a) {
					try(at + 1)
				}
			}
		}
		try(0)
		expectClose(t, "gap", r.Exact.Gap.Row(0), minus(m.valueOf(r.Policy)[0], best), 1e-8)
	})
}

// Propositions 6.1 and 6.3: α is V^π − V̂^π∘φ, and β is Q^π − Q̂^π∘φ.
func TestPolicyErrorIsAnIdentity(t *testing.T) {
	forSeeds(t, 150, func(t *testing.T, d dice) {
		p := d.problem(t, 6, d.IntN(4))
		hat, phi := unload(p.pair.Approximate, p.pair.Approximate.Stages), p.pair.Map.Of
		own, lifted := mdp.NewStaged[int32](max(1, hat.horizon), hat.states()), mdp.NewStaged[int32](max(1, hat.horizon), len(phi))
		for at := range own.Data {
			if a := d.IntN(hat.actions()); hat.allows(at/hat.states(), at%hat.states(), a) {
				own.Data[at] = int32(a)
			}
		}
		for k := range max(1, hat.horizon) {
			abstraction.Lift(p.pair.Map, lifted.Row(k), own.Row(k))
		}
		policy := mdp.Policy{Actions: slices.Collect(slices.Chunk(own.Data, own.Width))}
		r := must(PolicyError(p.pair, policy, defaults().Options))(t)
		v, vHat := p.truth.valueOf(lifted), hat.valueOf(own)
		for k := range max(1, hat.horizon) {
			expectClose(t, "α", r.Alpha.Row(k), minus(v[k], compose(vHat[k], phi)), 1e-7)
			for pair, beta := range r.Beta.Row(k) {
				if s, a := pair/hat.actions(), pair%hat.actions(); hat.allows(k, int(phi[s]), a) {
					expectClose(t, "β", []float64{beta}, []float64{p.truth.q(k, s, a, v[k+1]) - hat.q(k, int(phi[s]), a, vHat[k+1])}, 1e-7)
				}
			}
		}
	})
}

// Propositions 6.2 and 6.4: β* = Δ + Dα*, and α* lies between β* at π* and at π̂.
func TestValueErrorIsAnIdentity(t *testing.T) {
	forSeeds(t, 150, func(t *testing.T, d dice) {
		p := d.problem(t, 6, 1+d.IntN(4))
		options := defaults()
		options.Details = true
		r, m := must(Compute(p.pair, options))(t), p.truth
		next := minus(m.terminal, compose(p.pair.Approximate.Terminal, p.pair.Map.Of))
		for k := m.horizon - 1; k >= 0; k-- {
			beta, alpha := r.Details.OptimalBeta.Row(k), r.Exact.ValueError.Row(k)
			expectClose(t, "β*", beta, tabulate(len(beta), func(pair int) float64 {
				return r.Details.Mismatch.Row(k)[pair] + m.d(k, pair/m.actions(), pair%m.actions(), next)
			}), 1e-10)
			at := func(policy mdp.Staged[int32]) []float64 {
				return tabulate(m.states(), func(s int) float64 { return beta[s*m.actions()+int(policy.Row(k)[s])] })
			}
			expectAtMost(t, "β*(π*) ≤ α*", at(r.Exact.OptimalPolicy), alpha, 1e-10)
			expectAtMost(t, "α* ≤ β*(π̂)", alpha, at(r.Policy), 1e-10)
			next = alpha
		}
		expectClose(t, "V̂ + α⁺", r.Exact.PolicyValue.Data, minus(r.Value.Data, times(-1, r.Alpha.Upper.Data)), 1e-10)
	})
}

func TestLossByCellAddsUpToTheGap(t *testing.T) {
	forSeeds(t, 100, func(t *testing.T, d dice) {
		p := d.problem(t, 8, d.IntN(5))
		options := defaults()
		options.Details, options.FirstOnly, options.Initial = true, d.oneIn(2), d.law(p.truth.states())
		r, total, mean := must(Compute(p.pair, options))(t), 0.0, 0.0
		for _, loss := range r.Exact.LossByCell {
			total += loss
		}
		for s, chance := range options.Initial {
			mean += chance * r.Exact.Gap.Data[s]
		}
		expectClose(t, "loss and summary", []float64{total, r.Exact.Summary.Mean}, []float64{mean, mean}, 1e-7)
	})
}

func TestCertificates(t *testing.T) {
	forSeeds(t, 150, func(t *testing.T, d dice) {
		p := d.problem(t, 6, d.IntN(4))
		options := d.optionsFor(t, p)
		alpha := must(Compute(p.pair, options))(t).Alpha
		for _, given := range []Options{options, defaults()} {
			if v := must(CheckCertificate(p.pair, alpha, given.Candidates, given.Options))(t); v != nil {
				t.Errorf("the signed bound's own α fails: %v", v)
			}
		}
		at, upper := d.IntN(len(alpha.Upper.Data)), d.oneIn(2)
		if upper {
			alpha.Upper.Data[at] -= 1e-3
		} else {
			alpha.Lower.Data[at] += 1e-3
		}
		v := must(CheckCertificate(p.pair, alpha, orAll(options.Candidates, p), options.Options))(t)
		if v == nil || v.Upper != upper || v.Stage*alpha.Upper.Width+v.State != at {
			t.Errorf("entry %d was broken, but the check found %v", at, v)
		}
	})
}

// orAll spells out the default candidates, so that α⁻ is held to every action.
func orAll(c Candidates, p drawn) Candidates {
	if c.Given() {
		return c
	}
	actions := p.truth.actions()
	return Candidates{Stages: []*ActionSets{{
		Offsets: tabulate(p.truth.states()+1, func(s int) int32 { return int32(s * actions) }),
		Actions: tabulate(p.truth.states()*actions, func(pair int) int32 { return int32(pair % actions) }),
	}}}
}

// Actions that tie within the tolerance are not equal, and the bounds are about the one returned.
func TestNearTiesAreCovered(t *testing.T) {
	m := &plain{cost: [][][]float64{{{1 + 9e-13, 1}}}, p: [][][][]float64{{{{1}, {1}}}}, terminal: []float64{0}, positions: []float64{0}, horizon: 20, discount: 0.01}
	pair := must(abstraction.Supplied(m.load(t), m.load(t), abstraction.Identity(1), nil))(t)
	for _, candidates := range []Candidates{{}, {Optimal: true}} {
		options := defaults()
		options.Candidates, options.SkipExact, options.Distance = candidates, true, "tv"
		r := must(Compute(pair, options))(t)
		for _, bound := range r.Bounds {
			if r.Policy.Data[0] != 0 || bound.Table.Data[0] < 9e-13 {
				t.Errorf("%s is %v for action %d, which loses over 9e-13", bound.Name, bound.Table.Data[0], r.Policy.Data[0])
			}
		}
	}
}

// A large model that mixes quickly has most of its products reused.
func TestReusedProductsMatchTheFormulas(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(8, 8))}
	truth := d.model(220, 3, 0, 0.95)
	truth.horizon = 50
	hat := d.perturbed(truth, 0.2)
	pair := must(abstraction.Supplied(truth.load(t), hat.load(t), abstraction.Identity(220), nil))(t)
	r := must(Compute(pair, defaults()))(t)
	upper, lower, size, _ := samplePathBounds(truth, hat, pair.Map.Of, r.Policy, Candidates{})
	expectClose(t, "α⁺", r.Alpha.Upper.Data, upper, r.Rounding)
	expectClose(t, "α⁻", r.Alpha.Lower.Data, lower, r.Rounding)
	expectClose(t, "absolute", r.Bound("absolute").Data, times(2, size), r.Rounding)
}
