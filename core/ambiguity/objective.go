package ambiguity

import (
	"math"
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// objective is f(pair, j) = weight·c(pair, j) + v(j), as the last Aim fixed it.
type objective struct {
	stage    *mdp.Stage
	progress *mdp.Progress
	v        []float64
	weight   float64
	// costs is c, and largestCost the size of each pair's largest in reach. Both are nil if c is 0.
	costs       *Table
	largestCost []float64
	// rounding is the share of the size of f that allowance gives.
	rounding float64
	// aims counts the calls of Aim.
	aims int
	// memos has an entry for each distinct row of the stage, where enough pairs share them.
	memos    []memo
	gathered []float64
	places   []int32
	// ranked lists the states with the greatest v, in order, and unranked is a heap of the rest.
	ranked   []int32
	unranked queue
}

// memo is the rise that was last found for a pair with some row.
type memo struct {
	aim, pair int
	rise      float64
}

// longRow is the length from which even a few pairs that share a row repay a memo.
const longRow = 64

func newObjective(stage *mdp.Stage, progress *mdp.Progress) (objective, error) {
	o, pairs := objective{stage: stage, progress: progress, rounding: 4 * (stage.P.Rounding() + epsilon)}, len(stage.Cost)
	if distinct := stage.P.Distinct(); 2*distinct <= pairs || (distinct < pairs && stage.P.Longest() > longRow) {
		o.memos = make([]memo, distinct)
	}
	given, endings := stage.NextCosts()
	costs, err := tableOf("cost", given, stage, progress)
	if costs != nil {
		o.costs, o.largestCost = costs.without(endings, stage.Actions), make([]float64, pairs)
	}
	return o, err
}

// isFree says whether a pair's row can be in doubt at all. exact marks states, and may be nil.
func isFree(stage *mdp.Stage, exact []bool, pair int) bool {
	return stage.Allows(pair) && (exact == nil || !exact[pair/stage.Actions])
}

// checkCosts refuses an infinite cost at a state in a set's reach, and records the largest of the others.
func (o *objective) checkCosts(set Set, path string) error {
	for pair := range o.largestCost {
		listed := o.costs.Row(pair)
		if len(listed.Columns) == 0 || !o.stage.Allows(pair) {
			continue
		}
		states, anywhere := set.Reach(pair)
		for k, s := range listed.Columns {
			if _, found := slices.BinarySearch(states, s); !found && !anywhere {
				continue
			}
			if math.IsInf(listed.Probabilities[k], 1) {
				return mdp.Invalid(path, "lets action %d of state %d lead to state %d, where the model's cost or reward is null or infinite. Give that step a finite one, or rule it out with a support.", pair%o.stage.Actions, pair/o.stage.Actions, s)
			}
			o.largestCost[pair] = max(o.largestCost[pair], math.Abs(listed.Probabilities[k]))
		}
		o.progress.Spend(20 * len(listed.Columns))
	}
	return nil
}

func (o *objective) aim(v []float64, weight float64) {
	o.v, o.weight, o.ranked = v, weight, o.ranked[:0]
	o.aims++
}

// countsCosts says whether c counts in f at all.
func (o *objective) countsCosts() bool { return o.costs != nil && o.weight != 0 }

// listed returns the entries of c that count in a pair's f.
func (o *objective) listed(pair int) Row {
	if !o.countsCosts() {
		return Row{}
	}
	return o.costs.Row(pair)
}

// at returns f at some states, which increase. The result is good until the next call.
// Where c is infinite no mass can go, and f is v.
func (o *objective) at(pair int, states []int32) []float64 {
	if cap(o.gathered) < len(states) {
		o.gathered = make([]float64, 2*len(states))
	}
	f, v := o.gathered[:len(states)], o.v
	for k, s := range states {
		f[k] = v[s]
	}
	if !o.countsCosts() {
		return f
	}
	listed, k := o.costs.Row(pair), 0
	for i, s := range listed.Columns {
		for k < len(states) && states[k] < s {
			k++
		}
		if c := listed.Probabilities[i]; k < len(states) && states[k] == s && c <= math.MaxFloat64 {
			f[k] += o.weight * c
		}
	}
	return f
}

// gather is at, in the form values[columns[k]] that the loops of package vec read.
func (o *objective) gather(pair int, states []int32) (values []float64, columns []int32) {
	if len(o.places) < len(states) {
		o.places = vec.Counting(2 * len(states))
	}
	return o.at(pair, states), o.places[:len(states)]
}

// allowance covers the rounding of a pair's f, of P̂, and twice that of P̂·f, where f is at most size in reach.
func (o *objective) allowance(pair int, size float64) float64 {
	if o.costs != nil {
		size += math.Abs(o.weight) * o.largestCost[pair]
	}
	return o.rounding * size
}

// costShift returns how much the mean of c under the last row of out exceeds that under P̂.
func (o *objective) costShift(pair int, out *Rows) float64 {
	listed := o.costs.Row(pair)
	if len(listed.Columns) == 0 {
		return 0
	}
	own, before, after := rowOf(o.stage, pair), 0.0, 0.0
	for k, s := range listed.Columns {
		if mass := own.at(s); mass > 0 {
			before += mass * listed.Probabilities[k]
		}
	}
	for k := out.Offsets[len(out.Offsets)-2]; int(k) < len(out.Values); k++ {
		after += out.Values[k] * listed.at(out.Indices[k])
	}
	return after - before
}

// peak is the greatest f over some states, and where that is.
type peak struct {
	value float64
	state int32
}

func (o *objective) peakAmong(pair int, states []int32) peak {
	top := peak{value: math.Inf(-1)}
	for k, f := range o.at(pair, states) {
		if f > top.value {
			top = peak{f, states[k]}
		}
	}
	return top
}

// peakAnywhere takes time in proportion to the pair's listed costs, given the peak of v.
func (o *objective) peakAnywhere(pair int, ofV peak) peak {
	listed := o.listed(pair).Columns
	if len(listed) == 0 {
		return ofV
	}
	top := o.peakAmong(pair, listed)
	if len(listed) == len(o.v) {
		return top
	}
	for rank, s := 0, ofV.state; o.v[s] > top.value; rank++ {
		if _, isListed := slices.BinarySearch(listed, s); !isListed {
			return peak{o.v[s], s}
		}
		s = o.stateOfRank(rank)
	}
	return top
}

// stateOfRank orders the states by v, greatest first, only as far as it is asked to.
func (o *objective) stateOfRank(rank int) int32 {
	if len(o.ranked) == 0 {
		o.unranked = mdp.Resize(o.unranked, len(o.v))
		for s, value := range o.v {
			o.unranked[s] = offer{rate: value, entry: int32(s)}
		}
		o.unranked.order()
		o.progress.Spend(10 * len(o.v))
	}
	for len(o.ranked) <= rank {
		o.ranked = append(o.ranked, o.unranked[0].entry)
		o.unranked.dropBest()
	}
	return o.ranked[rank]
}

// recall returns the memo of a pair's row, if it keeps one, and whether that holds the pair's rise.
// alike says whether another pair with the same row has the same set.
func (o *objective) recall(pair int, alike func(pair, other int) bool) (m *memo, holds bool) {
	if o.memos == nil {
		return nil, false
	}
	m = &o.memos[o.stage.P.RowOf[pair]]
	return m, m.aim == o.aims && alike(pair, m.pair) && (!o.countsCosts() || o.costs.Name(pair) == o.costs.Name(m.pair))
}

func (o *objective) remember(m *memo, pair int, rise float64) float64 {
	if m != nil {
		*m = memo{o.aims, pair, rise}
	}
	return rise
}
