package bounds

import (
	"cmp"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/recursion"
)

// ipmSupNorm is the state-independent form of ipm, with each maximum over all pairs:
//
//	m̂_T = max(|e⁻|,|e⁺|)    m̂_t = max(|ε⁻_t|,|ε⁺_t|) + γ max(δ_t) ρ(V̂_{t+1}) + max |residual| + γ m̂_{t+1}
//
//	gap ≤ 2m̂, for π̂*
var ipmSupNorm = theorem{
	name: "ipmSupNorm", byDefault: (*problem).hasErrors,
	obstacle: func(p *problem) string { return cmp.Or(p.needsEnd(), p.needsDistances()) },
	prove: func(p *problem) proof {
		largest := func(table recursion.Table) func() float64 { return p.Largest(p.Approximate.States, table) }
		low, high, delta := largest(p.costError(recursion.Below)), largest(p.costError(recursion.Above)), largest(p.distance())
		terminal := max(vec.MaxAbs(p.errors.Terminal.Low), vec.MaxAbs(p.errors.Terminal.High))
		return p.symmetric(func(plan *recursion.Plan) *recursion.Values {
			above, below := largest(p.residual(plan, recursion.Above)), largest(nil)
			if plan == p.best {
				below = largest(p.residual(plan, recursion.Below))
			}
			step := func() float64 {
				return max(low(), high()) + p.Approximate.Discount*delta()*p.errors.Gauge(plan.Next) + max(above(), below())
			}
			return p.lift(p.Dynamics(p.Lower, p.errors.RowError).Accumulate(step, terminal, plan.Values))
		})
	},
}
