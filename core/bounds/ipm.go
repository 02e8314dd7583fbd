package bounds

import (
	"cmp"
	"slices"

	"mdpbounds/core/candidates"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/recursion"
	"mdpbounds/core/uncertainty"
)

// ipm is sections 6.3 and 6.4.6, where r_t(v) = γ δ_t (ρ(V̂_{t+1}) + ρ(v)):
//
//	α̂⁺_T = e⁺    α̂⁺_t(ŝ) = [ε⁺_t + D̂_t α̂⁺_{t+1} + r_t(α̂⁺_{t+1})](ŝ, π(ŝ))
//	α̂⁻_T = e⁻    α̂⁻_t(ŝ) = min over a of [ε⁻_t + D̂_t α̂⁻_{t+1} − r_t(α̂⁻_{t+1})](ŝ,a)
//
//	gap ≤ α̂⁺ + (V̂^π − V̂*) − α̂⁻
//
// The minimum runs over the candidates of every state in the fibre, and not just one as in the lecture.
var ipm = theorem{
	name: "ipm", byDefault: (*problem).hasErrors, obstacle: (*problem).needsDistances,
	prove: func(p *problem) proof {
		upper := p.penalized(p.own, recursion.Above, func(hat recursion.Operator) *recursion.Values {
			return hat.Evaluate(p.own.Policy, recursion.Above)
		})
		among := candidates.OnCells(p.Schedule, p.Map, p.candidates)
		lower := p.penalized(p.best, recursion.Below, func(hat recursion.Operator) *recursion.Values {
			return hat.Minimize(among)
		})

		beta := func(alpha *recursion.Values) Table { return p.detail(p.LiftTable(p.Map, alpha.Q().Table())) }
		p.result.IPMAlpha, p.result.Details.IPMBeta = Sides{p.Keep(p.lift(upper)), p.Keep(p.lift(lower))}, Sides{beta(upper), beta(lower)}
		return proof{upper: p.lift(upper), lower: p.lift(lower), asErrors: true}
	},
}

func (p *problem) needsDistances() string {
	reason := cmp.Or(p.needsPrices(), p.needsFiniteValues())
	if reason == "" {
		p.Fail(p.checkErrors())
	}
	return reason
}

// penalized solves a recursion whose cost is ε ± r, with the plan's residual.
func (p *problem) penalized(plan *recursion.Plan, side recursion.Side, solve func(recursion.Operator) *recursion.Values) *recursion.Values {
	hat, sign := p.Dynamics(p.Lower, p.errors.RowError), float64(side)
	epsilon, delta, residual := p.costError(side), p.distance(), p.residual(plan, side)
	terminal := p.errors.Terminal.On(sign).Expanded(p.Approximate.States)
	rateOf := func(alpha []float64) float64 {
		return p.Approximate.Discount * (p.errors.Gauge(plan.Next) + p.errors.Gauge(alpha)) * (1 + 4*hat.Rounding())
	}
	return p.Implicit(rateOf, func(rate *float64) *recursion.Values {
		cost := p.Table(func(dst []float64, from, to int) {
			if vec.SumScaled(dst, epsilon(from, to), sign**rate, delta(from, to)); residual != nil {
				vec.Add(dst, dst, residual(from, to))
			}
		})
		return solve(hat.WithCost(recursion.Cost{Step: cost, Terminal: terminal, ErrorOf: plan.Values}))
	})
}

// residual returns how far V̂ is from what the theorems take it to be: Q̂(·,π) − V̂ above, and min(0, Q̂ − V̂)
// below. That is not 0 at a near-tie, at an action that only part of a fibre allows, or where an iteration stopped early.
func (p *problem) residual(plan *recursion.Plan, side recursion.Side) recursion.Table {
	actions := p.Approximate.Actions
	if side == recursion.Above {
		surplusOf := plan.Surplus()
		return p.Table(func(dst []float64, from, to int) {
			clear(dst)
			for k, surplus := range surplusOf(from, to) {
				if surplus != 0 {
					vec.Fill(dst[k*actions:][:actions], surplus)
				}
			}
		})
	}
	if plan.Greedy() && slices.Equal(p.Lower, p.Approximate.Stages) {
		return nil
	}
	q := plan.Q(p.Costs(p.Lower))
	return p.Table(func(dst []float64, from, to int) {
		for k, entry := range q(from, to) {
			dst[k] = min(0, entry-plan.Now[from+k/actions])
		}
	})
}

// costError returns ε⁺ or ε⁻ of the mean costs, with room for the rounding of a sum.
func (p *problem) costError(side recursion.Side) recursion.Table {
	return p.errorTable(func(stage *uncertainty.Stage) []float64 {
		epsilon := stage.Table(stage.MeanCost.On(float64(side)))
		vec.Outward(epsilon, nil, float64(side)*0x1p-50)
		return epsilon
	})
}

// distance returns δ.
func (p *problem) distance() recursion.Table {
	return p.errorTable(func(stage *uncertainty.Stage) []float64 { return stage.Table(stage.Delta) })
}

func (p *problem) errorTable(of func(*uncertainty.Stage) []float64) recursion.Table {
	return recursion.Given(p.Schedule, func() *uncertainty.Stage { return p.errors.At(p.Stage) }, of)
}
