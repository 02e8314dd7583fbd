package ambiguity

import (
	"math"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
)

// geometry is a ground over which mass travels.
type geometry interface{ newHulls() hulls }

// wassersteinBall holds the rows that P̂ can be carried to at a cost of at most the radius.
type wassersteinBall struct {
	*ball
	metric *Metric
	// shared is aimed at v. own is aimed at the f of one pair, which f holds.
	shared, own *knapsack
	f           []float64
}

func newWassersteinBall(b *ball, metric *Metric) *wassersteinBall {
	ground := metric.ground.(geometry)
	for pair, radius := range b.radius {
		if radius > 0 {
			b.moved[pair] = min(1, max(shallowest, roundUp(radius/metric.closest.distance, 0)))
		}
	}
	set := &wassersteinBall{ball: b, metric: metric, shared: newKnapsack(ground.newHulls(), metric.states, b.progress)}
	if b.costs != nil {
		set.own, set.f = newKnapsack(ground.newHulls(), metric.states, b.progress), make([]float64, metric.states)
	}
	return set
}

func (b *wassersteinBall) Aim(v []float64, costWeight float64) {
	b.ball.Aim(v, costWeight)
	b.shared.aim(v)
}

// ownHullsBudget is the most pairs times states at which every pair with listed costs gets hulls of its own.
const ownHullsBudget = 1 << 18

// knapsackFor returns hulls for a pair's f. Where finding them would take far longer than
// reading its costs, it returns those of v, with the most that the costs can add to the rise.
func (b *wassersteinBall) knapsackFor(pair int) (k *knapsack, fromCosts float64) {
	listed := b.listed(pair)
	if len(listed.Columns) == 0 {
		return b.shared, 0
	}
	if states := len(b.f); 8*len(listed.Columns) < states && len(b.radius) > ownHullsBudget/states {
		least, greatest := vec.Range(listed.Probabilities)
		return b.shared, roundUp(b.moved[pair]*math.Abs(b.weight)*(max(0, greatest)-min(0, least)), 0)
	}
	copy(b.f, b.v)
	for i, s := range listed.Columns {
		b.f[s] += b.weight * listed.Probabilities[i]
	}
	b.own.aim(b.f)
	return b.own, 0
}

// cover raises a knapsack's rise past its rounding. Each rate is a quotient of two differences, so a hull errs
// by a few epsilon for each state that it passes. The search among points compares heights, and so can
// miss a gain of a few epsilon of f.
func (b *wassersteinBall) cover(pair int, rise float64) float64 {
	return rise*b.margin() + 2*b.allowance(pair, b.size)
}

func (b *wassersteinBall) margin() float64 { return roundUp(1, 4*len(b.v)+160) }

func (b *wassersteinBall) Rise(pair int) float64 {
	if b.radius[pair] == 0 {
		return 0
	}
	memo, holds := b.recall(pair, b.alike)
	if holds {
		return memo.rise
	}
	k, fromCosts := b.knapsackFor(pair)
	b.progress.Spend(300)
	return b.remember(memo, pair, b.cover(pair, k.rise(rowOf(b.stage, pair), b.radius[pair])+fromCosts))
}

func (b *wassersteinBall) Rises(dst []float64, pairs []int32) { b.RisesAlong(dst, pairs, nil) }

// RisesAlong finds the best first move of many rows together.
func (b *wassersteinBall) RisesAlong(dst []float64, pairs []int32, rows *sparse.Packed) {
	if b.countsCosts() || b.memos != nil {
		for i, pair := range pairs {
			dst[i] = b.Rise(int(pair))
		}
		return
	}
	slow := func(pair int) float64 { return b.cover(pair, b.shared.rise(rowOf(b.stage, pair), b.radius[pair])) }
	b.inBlocks(dst, pairs, rows, b.shared.rates, slow, func(dst []float64, pairs []int32, steepest []sparse.Entry) {
		// No cost counts, so cover is the same for every pair.
		radius, moves, factor, allowance := b.radius, b.shared.moves, b.margin(), b.cover(0, 0)
		for i, entry := range steepest {
			delta, first := radius[pairs[i]], &moves[entry.Column]
			rise := delta*first.rate*factor + allowance
			if dst[i] = [2]float64{rise, unsolved}[Flag(entry.Probability*first.length < delta)&1]; delta == 0 {
				dst[i] = 0
			}
		}
	})
}

// Ceilings spends each radius at the best rate of all.
func (b *wassersteinBall) Ceilings(dst []float64) {
	for pair, delta := range b.radius {
		switch rise := generous * delta * b.shared.steepest; {
		case delta == 0:
			dst[pair] = 0
		case rise < b.span && !b.countsCosts():
			dst[pair] = b.cover(pair, rise)
		default:
			dst[pair] = b.ceilingAnywhere(pair)
		}
	}
}

func (b *wassersteinBall) Extreme(pair int, out *Rows) float64 {
	if own := rowOf(b.stage, pair); b.radius[pair] == 0 {
		own.appendTo(out)
	} else {
		k, _ := b.knapsackFor(pair)
		k.extreme(own, inward*b.radius[pair], out)
	}
	return b.costShift(pair, out)
}

func (b *wassersteinBall) Stray(pair int, weights []float64, elsewhere float64) float64 {
	return b.strayWithin(pair, weights, elsewhere)
}

func (b *wassersteinBall) Contains(pair int, columns []int32, probabilities []float64) bool {
	row, admitted := b.admits(pair, columns, probabilities)
	return admitted && b.metric.Distance(row, rowOf(b.stage, pair)) <= b.radius[pair]*(1+tolerance)+tolerance
}
