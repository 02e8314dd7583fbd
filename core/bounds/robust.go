package bounds

import (
	"math"

	"mdpbounds/core/candidates"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/recursion"
)

// robust is the bound over every model that the errors allow:
//
//	U_T = terminal̂ + e⁺    U_t(ŝ)   = [worst U_{t+1}](ŝ, π(ŝ))
//	L_T = terminal̂ + e⁻    L_t(ŝ,a) = [best L_{t+1}](ŝ,a),    L_t(ŝ) = min over a of L_t(ŝ,a)
//	G_T = 0                G_t(ŝ)   = max( γ max over B(ŝ,π) of p·G_{t+1},  max over a ≠ π(ŝ) of U_t(ŝ) − L_t(ŝ,a) )
//
//	gap ≤ G ≤ U − L
//
// By induction L ≤ V* ≤ V^π ≤ U. Where π's action is optimal, the gap is the discounted mean of the
// next gap: G's first term. Elsewhere it is V^π − Q*(s,a) for some other action: the second. Actions run
// over the fibre's candidates, and where π is random they all count as others.
var robust = theorem{
	name: "robust", obstacle: (*problem).needsSets,
	byDefault: func(p *problem) bool { return p.hasErrors() || p.fromFibres() },
	prove: func(p *problem) proof {
		e := p.findExtremes()
		if p.options.Details {
			p.result.Details.RuledOut = p.Flags(p.result.States, p.LiftTable(p.Map, e.ceiling), func(ceiling float64) bool { return !(ceiling >= 0) })
		}
		return proof{upper: p.lift(e.upper), lower: p.lift(e.lower), gap: p.lift(e.gap)}
	},
}

// extremes is U, L and G.
type extremes struct {
	upper, lower, gap *recursion.Values
	// ceiling is U(ŝ) − L(ŝ,a). No action for which it is negative is optimal.
	ceiling, rivals recursion.Table
}

func (p *problem) findExtremes() *extremes {
	if p.extremes != nil {
		return p.extremes
	}
	w, policy, candidates := p.allWorlds(), p.own.Policy, candidates.OnCells(p.Schedule, p.Map, p.candidates)
	rivals := p.rivals(w, candidates)

	upper := w.worst.Near(p.own.Values).Evaluate(policy, recursion.Above)
	lower := w.best.Near(p.best.Values).Minimize(candidates)
	regret := p.Difference(upper, lower.Q().Least(rivals, policy, upper))
	gap := w.worst.WithCost(p.noCost()).EvaluateOrStop(policy, candidates, regret)

	entries, actions := lower.Q().Table(), p.Approximate.Actions
	p.extremes = &extremes{upper, lower, gap, p.Table(func(dst []float64, from, to int) {
		copy(dst, entries(from, to))
		vec.Outward(dst, nil, -w.best.Rounding())
		for k, entry := range dst {
			dst[k] = upper.Now[from+k/actions] - entry
		}
	}), rivals}
	return p.extremes
}

func (p *problem) noCost() recursion.Cost {
	return recursion.Cost{Step: p.Constant(0), Terminal: make([]float64, p.Approximate.States)}
}

// rivals returns the candidates other than the action that the policy is sure to take, and any that cannot differ from that.
func (p *problem) rivals(w *worlds, candidates recursion.Table) recursion.Table {
	actions, comparable := p.Approximate.Actions, w.errors != nil && w.errors.SameStates
	return p.Table(func(dst []float64, from, to int) {
		if clear(dst); candidates != nil {
			copy(dst, candidates(from, to))
		}
		for cell := from; cell < to; cell++ {
			own := p.own.Policy.Sure(cell, actions)
			if own < 0 {
				continue
			}
			if comparable && dst[own-from*actions] == 0 {
				w.errors.EachTwin(p.Stage, own, func(pair int) { dst[pair-from*actions] = math.NaN() })
			}
			dst[own-from*actions] = math.NaN()
		}
	})
}
