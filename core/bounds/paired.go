package bounds

import (
	"cmp"
	"math"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
	"mdpbounds/core/recursion"
	"mdpbounds/core/samplepath"
)

// paired cancels the error that the policy and its rivals share. With V and Q the policy's true values,
//
//	gap(s) = max over a of [V(s) − Q(s,a) + γ P(s,a)·gap]
//
// So with A(s,a) ≥ V(s) − Q(s,a) from package samplepath, which is 0 at a sure policy's own action,
//
//	H_T = 0     H_t(s) = max over a of min( A_t(s,a) + γ max over B of p·H_{t+1},  U_t(s) − L_t(s,a) )
//
//	gap ≤ min(H, G)
//
// It would be false for a cell of several states, in each of which V differs.
var paired = theorem{
	name: "paired", byDefault: (*problem).hasErrors,
	obstacle: func(p *problem) string {
		if reason := p.needsSets(); reason != "" || p.Err() != nil {
			return reason
		}
		if p.fromFibres() || !p.errors.SameStates {
			return "it needs each state to be one true state, and not a cell of several. If that is so, set errors.sameStates"
		}
		return ""
	},
	prove: func(p *problem) proof {
		w, e := p.allWorlds(), p.findExtremes()
		advantage := p.advantageCeilings()
		if advantage == nil {
			return proof{upper: p.lift(e.upper), lower: p.lift(e.lower), gap: p.lift(e.gap)}
		}

		p.pairing.gap = w.worst.WithCost(recursion.Cost{Step: advantage, Terminal: p.noCost().Terminal}).AtMost(e.ceiling).Maximize(nil)

		least := p.NewValues(p.noCost().Terminal)
		p.Each(func() {
			vec.Min(least.Now, p.pairing.gap.Now, e.gap.Now)
			vec.AtLeast(least.Now, least.Now, 0)
			least.Allowance = p.pairing.gap.Allowance
		})
		return proof{upper: p.lift(e.upper), lower: p.lift(e.lower), gap: p.lift(least)}
	},
}

// pairingBudget is about two seconds of work.
const pairingBudget = 1_500_000_000

// pairing is what the paired bound has found.
type pairing struct {
	*samplepath.Advantages
	// ceilings is A at the current stage, and gap is H.
	ceilings []float64
	gap      *recursion.Values
}

// advantagesOf returns the limits on a policy's advantages, given finite ones on its value.
func (p *problem) advantagesOf(policy *recursion.Policy, value limits) *samplepath.Advantages {
	w := p.worlds
	return samplepath.New(samplepath.Setting{
		Schedule: p.Schedule, Model: p.Approximate, Worst: w.worst, Best: w.best, HighCost: w.highCost, LowCost: w.lowCost,
		Nature: w.nature, Policy: policy, Upper: value.upper, Lower: value.lower, Budget: cmp.Or(p.options.budget, pairingBudget),
	})
}

// advantageCeilings returns A, with NaN at the actions that cannot be optimal. It is nil where that could gain nothing.
func (p *problem) advantageCeilings() recursion.Table {
	m, e, policy := p.Approximate, p.extremes, p.own.Policy
	if p.Stationary() && (vec.MaxAbs(e.gap.Now) == 0 || !e.lower.Finite()) {
		return nil
	}
	value := limits{e.upper, p.worlds.best.Near(p.own.Values).Evaluate(policy, recursion.Below)}
	if !value.finite() {
		return nil
	}
	if p.Truth == nil {
		p.enclosures[policy] = value
	}
	advantages, table := p.advantagesOf(policy, value), make([]float64, m.States*m.Actions)
	p.pairing = &pairing{Advantages: advantages, ceilings: table}
	p.Each(func() {
		ceiling, rivals := e.ceiling(0, m.States), e.rivals(0, m.States)
		var contested []int32
		for pair := range table {
			switch table[pair] = math.NaN(); {
			case pair == policy.Sure(pair/m.Actions, m.Actions):
				table[pair] = 0
			case rivals[pair] == 0 && ceiling[pair] > 0:
				contested = append(contested, int32(pair))
			case rivals[pair] == 0 && ceiling[pair] == 0:
				table[pair] = mdp.LargestInput
			}
		}
		// If the work runs out, the pairs left with only their ceilings should be those with the lowest.
		vec.SortBy(contested, func(pair int32) float64 { return -ceiling[pair] }, p.Progress)
		advantages.Step(contested)
		for k, pair := range contested {
			_, table[pair] = advantages.Limits(int(pair)/m.Actions, func(visit func(int, float64)) { visit(int(pair), 1) }, len(contested)-1-k)
		}
	})
	return p.Whole(table)
}
