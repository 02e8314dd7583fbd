package control

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
)

// prover looks for a terminal cost g under which every policy that takes only
// the reference's actions pays more than the target law would:
//
//	margin = (least E g(X_T), by dynamic programming) − ν·g > 0
//
// Each candidate is first scaled to run from 0 to 1. Then no policy ends within
// margin of ν in total variation, or within margin/‖g − mean g‖ in Euclidean distance.
type prover struct {
	*dual
	// given is the target before it was trimmed.
	given []float64
	// blur bounds the relative error of either mean. Each is a sum of products
	// of numbers that are not negative, so a margin is a proof however small it is.
	blur float64
	// proof is the candidate with the greatest margin, after rounding.
	proof  []float64
	margin float64
	// distance is the greatest Euclidean distance proved.
	distance float64

	// zeros says that the target has zeros which no policy avoids.
	zeros     bool
	candidate []float64
}

// leastMargin is far above all that underflow can lose.
const leastMargin = 1e-280

// newProver first tries the zeros of the target.
func newProver(d *dual, given []float64) *prover {
	// Each law may miss a sum of 1 by rounding too.
	p := &prover{dual: d, given: given, blur: 3 * d.rounding(), candidate: make([]float64, len(d.g))}
	p.tryTail(math.SmallestNonzeroFloat64)
	p.zeros = p.margin > 0
	return p
}

func (p *prover) try(candidates ...[]float64) {
	g := p.candidate
	for _, given := range candidates {
		least, greatest := vec.Range(given)
		for s, x := range given {
			g[s] = (x - least) / (greatest - least)
		}
		// The present policy is one of those that would have to pay more.
		allowed := vec.Dot(p.given, g) * (1 + p.blur)
		if !(vec.Dot(p.reached(), g) > allowed) {
			continue
		}
		margin := p.leastCost(g)*(1-p.blur) - allowed
		if margin > max(p.margin, leastMargin) {
			p.proof, p.margin = append(p.proof[:0], g...), margin
		}
		demean(g)
		p.distance = max(p.distance, margin/floats.Norm(g, 2))
	}
}

// tryTail tries a cost of 1 on the target's tail of the given mass.
func (p *prover) tryTail(mass float64) {
	clear(p.candidate)
	for _, s := range p.tail.below(p.given, mass) {
		p.candidate[s] = 1
	}
	p.try(p.candidate)
}

// tryTails finds where the target falls off faster than the noise allows, which may be far below the tolerance.
func (p *prover) tryTails() {
	for mass := 0.1; mass > leastMargin; mass *= min(0.1, math.Pow(mass, 0.1)) {
		p.tryTail(mass)
	}
}

func (p *prover) leastCost(g []float64) float64 {
	p.work += 0.5
	copy(p.v, g)
	q := p.tilt.Row(0)
	for t := p.model.Horizon - 1; t >= 0; t-- {
		p.dynamics.Apply(p.model.Stage(t).P, p.v).Copy(q)
		for pair, chance := range p.reference.at(t) {
			if chance == 0 {
				q[pair] = infinity
			}
		}
		vec.RowMin(p.v, q)
		p.progress.Spend(200 + 4*len(q))
	}
	return vec.Dot(p.source, p.v)
}
