package uncertainty

import (
	"math"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/mdp"
)

// Extreme returns ĉ + ε⁺ for a positive side, and otherwise ĉ + ε⁻, rounded outward. It is NaN at a forbidden pair.
func (s *Stage) Extreme(side float64) []float64 {
	cost := s.Cost.On(side).Expanded(len(s.Model.Cost))
	for pair, c := range s.Model.Cost {
		cost[pair] = outwardSum(c, cost[pair], side)
		if s.Model.CostError != nil {
			cost[pair] += 2 * side * s.Model.CostError[pair]
		}
	}
	return s.markForbidden(cost)
}

// Table returns a copy of some errors with NaN at the forbidden pairs, or one number if that serves every pair.
func (s *Stage) Table(errors Broadcast) []float64 {
	if len(errors) <= 1 && !s.Model.Restricted() {
		return errors.Expanded(1)
	}
	return s.markForbidden(errors.Expanded(len(s.Model.Cost)))
}

func (s *Stage) markForbidden(table []float64) []float64 {
	for pair := 0; s.Model.Restricted() && pair < len(table); pair++ {
		if !s.Model.Allows(pair) {
			table[pair] = math.NaN()
		}
	}
	return table
}

// ExtremeTerminal is Extreme for the terminal costs.
func (u *Uncertainty) ExtremeTerminal(terminal []float64, side float64) []float64 {
	cost := u.Terminal.On(side).Expanded(len(terminal))
	for s, c := range terminal {
		cost[s] = outwardSum(c, cost[s], side)
	}
	return cost
}

// outwardSum rounds x + y up for a positive side, and otherwise down.
func outwardSum(x, y, side float64) float64 {
	sum, lost := roundoff.TwoSum(x, y)
	if lost*side > 0 {
		return math.Nextafter(sum, side*math.MaxFloat64)
	}
	return sum
}

// checkStepCosts refuses a step with no finite cost that an unrestricted ball could take.
func checkStepCosts(stage *Stage, m *mdp.Model, errors *Errors) error {
	pairs := len(stage.Model.Cost)
	for pair := 0; stage.ChargesSteps && !errors.hasSupport() && pair < pairs; pair++ {
		if stage.Delta.At(pair, pairs) > 0 && stage.Model.Allows(pair) && math.IsInf(stage.Model.CostSpan(pair), 1) {
			return mdp.Invalid(mdp.At("abstraction.model."+m.Sense(), pair/m.Actions, pair%m.Actions), "is null or infinite for only some next states, which a wrong row could reach. Give each next state a finite %s.", m.Sense())
		}
	}
	return nil
}

// gaugeBudget is the work up to which a cost's own gauge is taken. Past it, its span serves, which is looser.
const gaugeBudget = 1e8

// meanCost returns ε for the mean costs. One that depends on the next state has a
// wrong mean wherever the row is wrong, even if each step's cost is right:
//
//	|(P − P̂)·ĉ(s,a,·)| ≤ δ ρ(ĉ(s,a,·))
func (u *Uncertainty) meanCost(stage *Stage, m *mdp.Model, progress *mdp.Progress) Limits {
	model, pairs, kind := stage.Model, len(stage.Model.Cost), u.Metric.Kind()
	if !stage.ChargesSteps && model.CostError == nil {
		return stage.Cost
	}
	mean, costs := Limits{stage.Cost.Low.Expanded(pairs), stage.Cost.High.Expanded(pairs)}, make([]float64, m.States)
	for pair := range pairs {
		delta, shift := stage.Delta.At(pair, pairs), 0.0
		if stage.ChargesSteps && delta > 0 && model.Allows(pair) {
			switch shift = finiteSpan(model, pair, costs); {
			case kind == ambiguity.L1:
				shift *= min(1, delta/2)
			case kind != ambiguity.Wasserstein && kind != ambiguity.Kolmogorov:
				shift *= min(1, delta)
			case shift > 0 && len(m.Stages)*pairs*m.States <= gaugeBudget:
				model.SpreadCosts(costs, pair)
				shift = min(shift, delta*u.Gauge(costs))
			}
			progress.Spend(200)
		}
		if model.CostError != nil {
			shift += model.CostError[pair]
		}
		shift = roundoff.Above(shift)
		mean.Low[pair], mean.High[pair] = outwardSum(mean.Low[pair], -shift, -1), outwardSum(mean.High[pair], shift, 1)
	}
	return mean
}

// finiteSpan is the span of a pair's costs, but for those of steps that its set rules out.
func finiteSpan(stage *mdp.Stage, pair int, space []float64) float64 {
	if span := stage.CostSpan(pair); !math.IsInf(span, 1) {
		return span
	}
	stage.SpreadCosts(space, pair)
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, cost := range space {
		if cost <= math.MaxFloat64 {
			least, greatest = min(least, cost), max(greatest, cost)
		}
	}
	return greatest - least
}

// Gauge returns ρ(v), rounded up.
func (u *Uncertainty) Gauge(v []float64) float64 {
	operations := 16
	if u.Metric.Kind() == ambiguity.Kolmogorov {
		operations += len(v)
	}
	return u.Metric.Gauge(v) * (1 + roundoff.Gamma(operations))
}
