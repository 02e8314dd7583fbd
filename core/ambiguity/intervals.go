package ambiguity

import (
	"math"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// intervals holds the laws whose entries each lie within limits. With p − P̂ within middle ± half,
//
//	rise = min over θ of Σ middle·(f − θ) + half·|f − θ|.
//
// Every θ gives a valid bound. The best is the f of a pivot: entries above it take their upper
// limit, and those below it their lower.
type intervals struct {
	objective
	lows, highs *Table
	// boxes has one for each pair. That of an exact row is all 0.
	boxes  []box
	ranges []vec.TwoRanges
	// pivots holds each pair's last pivot for the current objective. A caller keeps each of its objectives
	// in one place, by which pivotsAt tells them apart. They are only first guesses.
	pivots   []int32
	pivotsAt map[*float64][]int32
	// offCentre says that some row of the stage is outside its limits.
	offCentre bool

	limits                          limits
	candidates, columns, successors []int32
	means, scattered                []float64
	space                           [3][]float64
}

// box is the limits of one row, as p − P̂. Its entries start at ranges[from].
type box struct {
	from, entries int32
	// moved is τ, drift is Σ middle, and heaviest is the most that P̂ or p can put on one entry.
	moved, drift, heaviest float64
}

func (b *box) end() int32 { return b.from + (b.entries+1)>>1 }

// entry returns entry k of a row.
func entry(ranges []vec.TwoRanges, k int32) (column int32, middle, half float64) {
	two := &ranges[k>>1]
	return two.Columns[k&1], two.Middles[k&1], two.Halves[k&1]
}

// mostObjectives is the number that get pivots of their own.
const mostObjectives = 6

func (set *intervals) Aim(v []float64, costWeight float64) {
	set.aim(v, costWeight)
	if known := set.pivotsAt[&v[0]]; known != nil {
		set.pivots = known
	} else if len(set.pivotsAt) < mostObjectives {
		set.pivots = make([]int32, len(set.boxes))
		set.pivotsAt[&v[0]] = set.pivots
	}
}

func (set *intervals) Moved(pair int) float64 { return set.boxes[pair].moved }

func (set *intervals) alike(pair, other int) bool { return set.boxes[pair] == set.boxes[other] }

// values returns a vector that is a pair's f, at the states of its box.
func (set *intervals) values(pair int) []float64 {
	if !set.countsCosts() {
		return set.v
	}
	b := &set.boxes[pair]
	set.scattered, set.successors = mdp.Resize(set.scattered, len(set.v)), mdp.Resize(set.successors, int(b.entries))
	for k := range b.entries {
		set.successors[k], _, _ = entry(set.ranges[b.from:], k)
	}
	for k, f := range set.at(pair, set.successors) {
		set.scattered[set.successors[k]] = f
	}
	return set.scattered
}

func (set *intervals) Rise(pair int) float64 {
	rise, pairs := [1]float64{}, [1]int32{int32(pair)}
	set.rises(rise[:], pairs[:])
	return rise[0]
}

func (set *intervals) Rises(dst []float64, pairs []int32) {
	const block = 64
	for from := 0; from < len(pairs); from += block {
		ahead := pairs[from:min(from+block, len(pairs))]
		set.touch(ahead)
		set.rises(dst[from:], ahead)
		set.progress.Spend(len(ahead) * (20 + set.stage.P.Longest()))
	}
}

func (set *intervals) rises(dst []float64, pairs []int32) {
	for i, number := range pairs {
		pair, b, f := int(number), &set.boxes[number], set.v
		if dst[i] = 0; b.moved == 0 {
			continue
		}
		var memo *memo
		if set.memos != nil {
			var holds bool
			if memo, holds = set.recall(pair, set.alike); holds {
				dst[i] = memo.rise
				continue
			}
		}
		if set.countsCosts() {
			f = set.values(pair)
		}
		ranges := set.ranges[b.from:b.end()]
		pivot, _, half := entry(ranges, set.pivots[pair])
		rise, spread, surplus := vec.Weigh(&f[0], ranges, f[pivot])
		// The pivot is still right if the mass that is left for it lies within its limits.
		if surplus += b.drift; spread > 0 && (surplus < 0 || surplus > 2*half) {
			pivot = set.findPivot(pair, f)
			rise, spread, _ = vec.Weigh(&f[0], ranges, f[pivot])
		}
		dst[i] = set.remember(memo, pair, rise+set.slack(pair, b, f[pivot], spread))
	}
}

// slack covers the rounding of a bound at θ, where Σ |f − θ| is spread.
func (set *intervals) slack(pair int, b *box, theta, spread float64) float64 {
	return 2 * set.allowance(pair, math.Abs(theta)+b.heaviest*spread)
}

// findPivot is quickselect, from the last pivot. It returns the new one's state.
func (set *intervals) findPivot(pair int, f []float64) int32 {
	b, pivot := &set.boxes[pair], &set.pivots[pair]
	ranges, candidates, surplus := set.ranges[b.from:b.end()], mdp.Resize(set.candidates, int(b.entries)), b.drift
	for k := range b.entries {
		_, _, half := entry(ranges, k)
		candidates[k], surplus = k, surplus-half
	}
	set.candidates = candidates
	set.progress.Spend(16 * len(candidates))
	// surplus is the mass by which the row exceeds 1 while every candidate is at its lower limit.
	for {
		state, _, _ := entry(ranges, *pivot)
		theta, above, level := f[state], 0.0, 0.0
		for _, k := range candidates {
			s, _, half := entry(ranges, k)
			above, level = above+2*half*float64(int64(Flag(f[s] > theta))), level+2*half*float64(int64(Flag(f[s] == theta)))
		}
		side := 1.0
		if surplus+above <= 0 {
			if surplus += above + level; surplus >= 0 {
				return state
			}
			side = -1
		}
		kept := 0
		for _, k := range candidates {
			s, _, _ := entry(ranges, k)
			candidates[kept] = k
			kept += int(Flag(side*(f[s]-theta) > 0))
		}
		if kept == 0 {
			return state
		}
		candidates, *pivot = candidates[:kept], candidates[kept/2]
	}
}

// touch brings the boxes of some pairs into the cache, as a matrix's Touch does its rows.
//
//go:noinline
func (set *intervals) touch(pairs []int32) (sum int32) {
	boxes, ranges, pivots := set.boxes, set.ranges, set.pivots
	for _, pair := range pairs {
		sum += boxes[pair].entries + pivots[pair]
	}
	for _, pair := range pairs {
		if b := &boxes[pair]; b.entries > 0 {
			sum += ranges[b.from].Columns[0] + ranges[b.from+b.entries>>2].Columns[0] + ranges[b.end()-1].Columns[0]
		}
	}
	return sum
}

// Ceilings takes the bound at θ = P̂·f, which is seldom far from the best.
func (set *intervals) Ceilings(dst []float64) {
	p := set.stage.P
	set.means = mdp.Resize(set.means, p.Distinct())
	p.MulVec(set.means, set.v, set.progress)
	for pair := range set.boxes {
		b := &set.boxes[pair]
		if b.moved == 0 || set.memos != nil {
			dst[pair] = set.Rise(pair)
			continue
		}
		f, theta := set.v, set.means[p.RowOf[pair]]
		if set.countsCosts() {
			f, theta = set.values(pair), theta+set.weight*set.stage.Cost[pair]
		}
		rise, spread, _ := vec.Weigh(&f[0], set.ranges[b.from:b.end()], theta)
		dst[pair] = rise + float64(b.entries+2)*set.slack(pair, b, theta, 4*spread/b.heaviest)
		set.progress.Spend(20 + 2*int(b.entries))
	}
}

func (set *intervals) Reach(pair int) (states []int32, anywhere bool) {
	if set.boxes[pair].moved == 0 {
		return ownSuccessors(rowOf(set.stage, pair), &set.successors), false
	}
	// Lower limits that take all the mass leave none for other states.
	if low := set.lows.Row(pair); total(low.Probabilities) >= 1 {
		return low.Columns, false
	}
	return set.highs.Row(pair).Columns, false
}

func (set *intervals) Extreme(pair int, out *Rows) float64 {
	set.extreme(pair, out)
	return set.costShift(pair, out)
}

func (set *intervals) extreme(pair int, out *Rows) {
	if set.boxes[pair].moved == 0 {
		rowOf(set.stage, pair).appendTo(out)
		return
	}
	l, f := set.limitsOf(pair).rescaled(), set.values(pair)
	theta, left, low, high := f[set.findPivot(pair, f)], 1.0, l.low, l.high
	for k, s := range l.columns {
		if f[s] > theta {
			left -= high[k]
		} else {
			left -= low[k]
		}
	}
	for k, s := range l.columns {
		mass := low[k]
		if f[s] > theta {
			mass = high[k]
		} else if f[s] == theta {
			mass = min(high[k], mass+max(0, left))
			left -= mass - low[k]
		}
		out.Add(int(s), mass)
	}
	out.EndRow()
}

// Stray takes each entry to its further limit, but moves no more than τ each way.
func (set *intervals) Stray(pair int, weights []float64, elsewhere float64) float64 {
	b, own, at := &set.boxes[pair], rowOf(set.stage, pair).Columns, 0
	var either, up, down, heaviest float64
	for k := range b.entries {
		s, middle, half := entry(set.ranges[b.from:], k)
		for at < len(own) && own[at] < s {
			at++
		}
		w := elsewhere
		if at < len(own) && own[at] == s {
			w = weights[at]
		}
		if reach := math.Abs(middle) + half; reach > 0 {
			either, heaviest = either+w*reach, larger(heaviest, w)
			up, down = up+w*larger(0, half+middle), down+w*larger(0, half-middle)
		}
	}
	most := b.moved * heaviest
	return roundUp(min(either, min(up, most)+min(down, most)+4*epsilon*either), int(b.entries))
}

func (set *intervals) Contains(pair int, columns []int32, probabilities []float64) bool {
	row, isLaw := tidyLaw(columns, probabilities)
	if set.boxes[pair].moved == 0 {
		return isLaw && variation(row, rowOf(set.stage, pair)) <= tolerance
	}
	within, l := 0.0, set.limitsOf(pair).rescaled()
	for k, s := range l.columns {
		mass := row.at(s)
		if within += mass; mass < l.low[k]-tolerance || mass > l.high[k]+tolerance {
			return false
		}
	}
	return isLaw && within >= 1-2*tolerance
}
