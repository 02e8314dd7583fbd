package bounds

import (
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/recursion"
)

// compareWithBaseline limits V^b − V^π: what the policy saves over the baseline, in the true model.
// It takes the best of the difference of their two enclosures, and of
//
//	V^b − V^π = the sum along π's paths of V^b(s) − Q^b(s,π) = −the sum along b's paths of V^π(s) − Q^π(s,b)
func (p *problem) compareWithBaseline() {
	if p.options.Baseline == nil || p.Err() != nil {
		return
	}
	var saving []limits
	if p.family != nil {
		saving = append(saving, p.replay(p.family.saving))
	} else if p.Truth != nil || p.canUseSets("options.baseline") {
		saving = p.savings(p.NewPolicy(*p.options.Baseline))
	}
	high, low := make([]float64, p.result.States), make([]float64, p.result.States)
	p.result.Improvement = &Improvement{Sides: Sides{p.newTable(len(high)), p.newTable(len(low))}}
	p.WhenKept(func() {
		copy(high, saving[0].upper.Now)
		copy(low, saving[0].lower.Now)
		for _, limits := range saving[1:] {
			vec.Min(high, high, limits.upper.Now)
			vec.Max(low, low, limits.lower.Now)
		}
		p.result.Improvement.Upper.Set(p.Stage, high)
		p.result.Improvement.Lower.Set(p.Stage, low)
		p.result.Improvement.High, p.result.Improvement.Low = roundoff.Expectation(1, high, p.options.Initial), roundoff.Expectation(-1, low, p.options.Initial)
	})
}

func (p *problem) savings(baseline *recursion.Policy) []limits {
	own, other := p.enclose(p.own.Policy), p.enclose(baseline)
	saving := []limits{p.onTrueStates(limits{p.Difference(other.upper, own.lower), p.Difference(other.lower, own.upper)})}
	// At discount 1, a sum along paths that never end comes out infinite, since each term is rounded outward.
	if p.Truth != nil || !p.errors.SameStates || !own.finite() || !other.finite() || p.Err() != nil {
		return saving
	}
	lost := p.sumOfAdvantages(own, p.own.Policy, baseline)
	return append(saving, p.sumOfAdvantages(other, baseline, p.own.Policy), limits{p.Negated(lost.lower), p.Negated(lost.upper)})
}

// sumOfAdvantages limits V − V^rival, as the sum along the rival's paths of V(s) − Q(s, rival).
func (p *problem) sumOfAdvantages(of limits, policy, rival *recursion.Policy) limits {
	m, advantages := p.Approximate, p.advantagesOf(policy, of)
	high, low := make([]float64, m.States*m.Actions), make([]float64, m.States*m.Actions)
	p.Each(func() {
		var pairs []int32
		for state := range m.States {
			rival.Each(state, m.Actions, func(pair int, _ float64) { pairs = append(pairs, int32(pair)) })
		}
		advantages.Step(pairs)
		for state := range m.States {
			least, greatest := advantages.Limits(state, func(visit func(int, float64)) { rival.Each(state, m.Actions, visit) }, m.States-1-state)
			vec.Fill(low[state*m.Actions:][:m.Actions], least)
			vec.Fill(high[state*m.Actions:][:m.Actions], greatest)
		}
	})
	along := func(table []float64, side recursion.Side) *recursion.Values {
		step := p.Whole(table)
		return p.worlds.worst.WithCost(recursion.Cost{Step: step, Terminal: p.noCost().Terminal}).Evaluate(rival, side)
	}
	return p.onTrueStates(limits{along(high, recursion.Above), along(low, recursion.Below)})
}
