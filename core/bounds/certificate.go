package bounds

import (
	"cmp"
	"math"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/candidates"
	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
	"mdpbounds/core/recursion"
)

// Violation is an inequality that a certificate fails: Found is the α given,
// and Required is the β that it must not pass.
type Violation struct {
	Upper                bool
	Stage, State, Action int
	Found, Required      float64
}

// Error says which inequality fails.
func (v *Violation) Error() string {
	if v.Upper {
		return mdp.Format("upper[%d][%d] is %v, but must be at least %v: the mismatch plus the mean of the next upper, at the policy's action %d.", v.Stage, v.State, v.Found, v.Required, v.Action)
	}
	return mdp.Format("lower[%d][%d] is %v, but must be at most %v: the mismatch plus the mean of the next lower, at action %d.", v.Stage, v.State, v.Found, v.Required, v.Action)
}

// CheckCertificate tests α⁺ and α⁻ against Theorems 6.1 and 6.3, within the tolerance, with α±_T = e:
//
//	α⁺_t(s) ≥ [Δ_t + D_t α⁺_{t+1}](s, π̂(s))
//	α⁻_t(s) ≤ [Δ_t + D_t α⁻_{t+1}](s, π*(s))
//
// The second must hold at some optimal action or, given candidates, at all of
// them. It returns the first that fails, going backward in time, or nil.
func CheckCertificate(pair *abstraction.Pair, certificate Sides, sets candidates.Sets, options mdp.Options) (*Violation, error) {
	p, err := newKnownProblem(pair, Options{Options: options, Candidates: sets})
	if err != nil {
		return nil, err
	}
	if p.plan(); p.Err() != nil {
		return nil, p.Err()
	}
	m, mismatch, optimum := p.Truth, p.mismatchAt(p.best), p.solveTruth()
	given := func(path string, table Table) (*recursion.Values, recursion.Table) {
		p.Fail(cmp.Or(mdp.CheckLength(path, len(table.Data), m.Periods()*m.States), mdp.CheckFinite(path, table.Data, m.States)))
		alpha := p.NewValues(mismatch.terminal)
		p.Each(func() { copy(alpha.Now, table.Data[p.Stage*m.States:]) })
		return alpha, p.truth.Q(mismatch.delta, alpha)
	}
	upper, upperBeta := given("certificate.upper", certificate.Upper)
	lower, lowerBeta := given("certificate.lower", certificate.Lower)
	q, unit, tolerance, noise := optimum.Q(p.Costs(m.Stages)), m.Unit(), p.options.Tolerance, 0.0
	p.Each(func() { noise = 1e-12 * (vec.MaxAbs(p.best.Now) + vec.MaxAbs(p.best.Next)) })
	misses := func(excess, required float64) bool { return excess > noise+tolerance*max(unit, math.Abs(required)) }
	p.EachBlock(m.States, func(from, to int) {
		high, low, values := upperBeta(from, to), lowerBeta(from, to), q(from, to)
		for s := from; s < to; s++ {
			// α⁻ must pass the least β⁻ among the candidates or, with none given, the greatest among the optimal actions.
			first, anchor, tie := (s-from)*m.Actions, -1, optimum.Now[s]+dp.TieTolerance(optimum.Now[s], unit)+2*optimum.Allowance
			for at := first; at < first+m.Actions; at++ {
				if p.candidates != nil && p.candidates(from, to)[at] == 0 && !math.IsNaN(low[at]) && (anchor < 0 || low[at] < low[anchor]) ||
					p.candidates == nil && values[at] <= tie && (anchor < 0 || low[at] > low[anchor]) {
					anchor = at
				}
			}
			if own := first + int(p.policy.Actions[s]); misses(high[own]-upper.Now[s], high[own]) {
				p.Fail(&Violation{true, p.Stage, s, own - first, upper.Now[s], high[own]})
			} else if misses(lower.Now[s]-low[anchor], low[anchor]) {
				p.Fail(&Violation{false, p.Stage, s, anchor - first, lower.Now[s], low[anchor]})
			}
		}
	})
	err = p.Run()
	if violation, failed := err.(*Violation); failed {
		return violation, nil
	}
	return nil, err
}
