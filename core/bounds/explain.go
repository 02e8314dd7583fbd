package bounds

import (
	"slices"

	"mdpbounds/core/blame"
	"mdpbounds/core/mdp"
	"mdpbounds/core/witness"
)

// mostWitnessStates is the number of states, over all stages, that the search for a witness may hold values for.
const mostWitnessStates = 20_000_000

// findWitness looks for the model in which the policy loses most. A known true model is its own witness.
func (p *problem) findWitness() {
	const option = "options.witness"
	m, initial := p.Approximate, p.options.Initial
	switch {
	case !p.options.Witness || p.Err() != nil:
	case p.options.Candidates.Given() && p.Truth == nil:
		p.Fail(mdp.Invalid(option, "cannot keep to models whose optimal actions are among the candidates. Leave out one of the two."))
	case p.result.States*m.Periods() > mostWitnessStates:
		p.Fail(mdp.TooLarge(option, "needs values for %d states over all stages, and the limit is %d. Shorten the horizon, or leave it out.", p.result.States*m.Periods(), mostWitnessStates))
	case p.family != nil:
		p.result.Witness = p.family.witness
	case p.Truth != nil:
		policy := p.Remember(p.policy)
		p.afterwards = append(p.afterwards, func() { p.result.Witness = witness.In(p.Truth, *policy, initial, p.Progress) })
	case p.canUseSets(option):
		policy, extremes := p.Remember(p.own.Policy), p.findExtremes()
		p.afterwards = append(p.afterwards, func() {
			suspects := slices.Clone(extremes.ceiling(0, m.States))
			for pair := 0; p.pairing != nil && pair < len(suspects); pair++ {
				suspects[pair] = min(suspects[pair], p.pairing.ceilings[pair])
			}
			p.result.Witness = witness.Search(m, p.errors, *policy, p.Map.PushLaw(p.options.Initial), suspects, p.Progress)
		})
	}
}

// assignBlame says which pairs' errors the guarantee comes from.
func (p *problem) assignBlame() {
	var parts func(initial []float64) []float64
	switch w, e := p.worlds, p.extremes; {
	case !p.options.Details || p.Err() != nil:
		return
	case p.family != nil:
		parts = func([]float64) []float64 { return p.family.blame }
	case e == nil || p.fromFibres():
		return
	default:
		bound := blame.Bound{
			Schedule: p.Schedule, Model: p.Approximate, Gap: e.gap, Upper: e.upper, Lower: e.lower,
			Ceiling: e.ceiling, Rivals: e.rivals, HighCost: w.highCost, LowCost: w.lowCost,
		}
		if p.pairing != nil {
			bound.Gap, bound.Advantages = p.pairing.gap, p.pairing.Advantages
		}
		parts = bound.Follow()
	}
	p.afterwards = append(p.afterwards, func() {
		p.result.Details.Blame = blame.Shares(parts(p.Map.PushLaw(p.options.Initial)), p.result.Summary.Mean)
	})
}
