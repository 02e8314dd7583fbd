package samplepath

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/recursion"
)

// anchor is the policy's values given that of one state, z. With large errors the limits on m stop
// narrowing, since they count every error at once. But paths that meet at z share all that follows.
// So given V(z) = v, the policy's robust values until it reaches z hold V between them, and only errors
// on the way there count. The upper one is convex in v and the lower concave, so the two ends of V(z) cover every case.
type anchor [2]struct {
	upper, lower *recursion.Values
	// high and low limit Q in the same way.
	high, low []float64
}

// mostAnchors states are tried, where the work allows, or until mostIdle in a row have each gained less than leastGain.
const mostAnchors, mostIdle, leastGain = 16, 3, 0.003

// dropAnchors tries the states where the policy and its rivals are likeliest to meet, and narrows the limits on m by each.
func (a *Advantages) dropAnchors(own, rivals []int32, work int) {
	m, p := a.Model, a.Model.Stage(0).P
	// Each of an anchor's four fixed points takes a few solves of the policy's chain.
	each := 4 * (100_000 + 1500*a.legs[0].chain.Entries() + 50*p.Entries())
	if work < each {
		return
	}
	votes, states := make([]float64, m.States), vec.Counting(m.States)
	for _, pair := range rivals {
		state := int(pair) / m.Actions
		votes[state]++
		p.AddRow(votes, int(p.RowOf[pair]), 1)
		a.Policy.Each(state, m.Actions, func(pair int, chance float64) { p.AddRow(votes, int(p.RowOf[pair]), chance) })
	}
	for state := range states {
		if a.legs[0].drift[state] == 0 {
			votes[state] = -1
		}
	}
	vec.SortBy(states, func(state int32) float64 { return -votes[state] }, a.Progress)
	widths, idle := slices.Repeat([]float64{math.Inf(1)}, len(rivals)), 0
	for _, state := range states[:min(mostAnchors, work/each, len(states))] {
		if votes[state] < 0 || idle == mostIdle {
			return
		}
		var z anchor
		for k, value := range []float64{a.Lower.Now[state], a.Upper.Now[state]} {
			end := &z[k]
			end.upper = a.Worst.Near(a.Upper).EvaluateUntil(a.Policy, int(state), value, recursion.Above)
			end.lower = a.Best.Near(a.Lower).EvaluateUntil(a.Policy, int(state), value, recursion.Below)
			end.high, end.low = end.upper.Q().Table()(0, m.States), end.lower.Q().Table()(0, m.States)
		}
		a.narrowByAnchor(z, slices.Concat(own, rivals))
		a.anchors, a.spent = append(a.anchors, z), a.spent+each
		if idle++; z.narrows(widths, rivals, m.Actions) > leastGain {
			idle = 0
		}
	}
}

// narrows brings the widths of the limits on the rivals' advantages down to the anchor's, and returns the share of their sum that went.
func (z anchor) narrows(widths []float64, rivals []int32, actions int) float64 {
	before := floats.Sum(widths)
	for k, pair := range rivals {
		low, high := z.limits(int(pair)/actions, func(visit func(int, float64)) { visit(int(pair), 1) }, 0)
		widths[k] = min(widths[k], high-low)
	}
	return 1 - floats.Sum(widths)/before
}

// narrowByAnchor is narrow with the middle of the anchor's limits for y, and half their width for h.
func (a *Advantages) narrowByAnchor(z anchor, pairs []int32) {
	w, states := &a.strays, a.Model.States
	low, high := slices.Repeat([]float64{math.Inf(1)}, len(pairs)), slices.Repeat([]float64{math.Inf(-1)}, len(pairs))
	for _, end := range z {
		middle := &recursion.Values{Next: make([]float64, states)}
		for state := range states {
			upper, lower := end.upper.Now[state], end.lower.Now[state]
			middle.Next[state], w.common[state] = (upper+lower)/2, math.Abs(upper-lower)/2+a.rounding*max(upper, -lower)
		}
		w.mostCommon = vec.MaxAbs(w.common)
		a.findRises(a.Worst.Q(middle, recursion.Above), a.Best.Q(middle, recursion.Below), pairs)
		a.strayByCommon(a.Nature.Set(), pairs)
		a.eachLimit(pairs, func(k int, least, greatest float64) { low[k], high[k] = min(low[k], least), max(high[k], greatest) })
	}
	for k, pair := range pairs {
		a.low[pair], a.high[pair] = max(a.low[pair], low[k]), min(a.high[pair], high[k])
	}
}

// limits returns limits on V(s) − Q(s, rival).
func (z anchor) limits(state int, rival Rival, rounding float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, end := range z {
		least, greatest := end.lower.Now[state], end.upper.Now[state]
		size := max(greatest, -least)
		rival(func(pair int, chance float64) {
			least, greatest = least-chance*end.high[pair], greatest-chance*end.low[pair]
			size += chance * max(end.high[pair], -end.low[pair])
		})
		low, high = min(low, least-rounding*size), max(high, greatest+rounding*size)
	}
	return low, high
}
