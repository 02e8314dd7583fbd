package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// bellman takes the Bellman steps of a search. It skips work by the test that Optimizer
// uses, but only equal values tie, and it keeps no more than it must from one step to the next.
type bellman struct {
	// Chain is the stage under the greedy policy.
	kernel.Chain
	*workspace
	pace  *kernel.Pace
	stage *Stage
	// At the values previous, each state's action beat every other by lead at least, but for rounding.
	previous, lead []float64
	rounding       float64
	rowSet         *kernel.RowSet

	// The results of a step are in the workspace.
	next  []float64
	means kernel.RowMeans
	// open lists the states whose every action was weighed.
	open []int32
}

func newBellman(stage *Stage, discount float64, pace *kernel.Pace) *bellman {
	n := stage.States()
	return &bellman{
		Chain:     kernel.Chain{P: stage.P, Discount: discount, Policy: make([]int32, n)},
		workspace: newWorkspace(stage), pace: pace, previous: make([]float64, n), lead: make([]float64, n),
	}
}

// step sets next to T v, on a stage with the first one's rows. It weighs every action
// of each state in which another might come within doubt of the best.
func (b *bellman) step(stage *Stage, v []float64, doubt float64) {
	n, p := len(v), stage.P
	next, means := b.vectors[:n], b.vectors[2*n:][:p.Distinct()]
	size := kernel.MaxAbs(v)
	rounding, gain := 4*p.Rounding()*(stage.largestCost+size), 0.0
	if stage == b.stage {
		kernel.Subtract(next, v, b.previous)
		_, radius := midrange(next)
		gain = 2*b.Discount*radius + rounding + b.rounding
	} else {
		clear(b.lead)
	}
	copy(b.previous, v)
	b.stage, b.Cost, b.rounding, b.next, b.means = stage, stage.Cost, rounding, next, p.Gather(means)
	b.open = kernel.Drain(kernel.View[int32](b.vectors[n:2*n]), b.lead, gain, doubt)

	kernel.Scale(next, b.Discount, v)
	switch needed := n + len(b.open)*(stage.Actions-1); {
	case size == 0:
		clear(means)
	// Listing a row is as much work as multiplying eight entries.
	case needed < p.Entries()/(8+p.Entries()/p.Distinct()):
		p.MeansIn(means, next, b.rowsNeeded(), b.pace)
	default:
		p.Means(means, next, b.pace)
	}
	if len(b.open) < n {
		b.means.AddChosen(next, stage.Cost, b.Policy)
	}
	b.pace.Blocks(len(b.open), 2*len(b.open)*stage.Actions, func(from, to int) { b.Choose(next, b.lead, b.means, b.open[from:to]) })
	b.pace.Spend(500 + 8*n)
}

func (b *bellman) rowsNeeded() *kernel.RowSet {
	if b.rowSet == nil {
		b.rowSet = b.P.NewRowSet()
	}
	b.rowSet.Clear()
	b.rowSet.AddChosen(b.Policy, b.stage.Actions)
	for _, s := range b.open {
		b.rowSet.AddRange(int(s)*b.stage.Actions, b.stage.Actions)
	}
	return b.rowSet
}

// breakTie returns the lowest action of an open state that is within tie of the best. It
// also says whether one with another row than that comes within doubt of the best.
func (b *bellman) breakTie(s int, tie, doubt float64) (action int32, inDoubt bool) {
	first, rowOf := s*b.stage.Actions, b.P.RowOf
	taken := first
	for b.Cost[taken]+b.means.At(taken) > b.next[s]+tie {
		taken++
	}
	for pair := first; pair < first+b.stage.Actions && !inDoubt; pair++ {
		inDoubt = rowOf[pair] != rowOf[taken] && b.Cost[pair]+b.means.At(pair) <= b.next[s]+doubt
	}
	b.pace.Spend(6 * b.stage.Actions)
	return int32(taken - first), inDoubt
}

// enclosure is what a step T proves about its fixed point, with tail = γ/(1−γ):
//
//	T v + tail·min(T v − v)  ≤  V*  ≤  T v + tail·max(T v − v)
type enclosure struct {
	// radius is half the span of T v − v, and noise its rounding.
	radius, noise float64
	// V* is within accuracy of T v + shift, and its size is at least size.
	shift, accuracy, size float64
}

// enclose replaces v with next, which is T v to within the share rounding of their size.
func enclose(v, next []float64, discount, rounding float64) enclosure {
	tail := discount / (1 - discount)
	level, spread := midrange(next)
	noise := rounding * max(kernel.MaxAbs(v), math.Abs(level)+spread)
	kernel.Subtract(v, next, v)
	drift, radius := midrange(v)
	copy(v, next)
	accuracy := tail*(radius+2*lastPlace*math.Abs(drift)) + (1+tail)*noise
	return enclosure{radius, noise, tail * drift, accuracy, math.Abs(level+tail*drift) + spread - accuracy}
}

// centre takes a constant from v. An enclosure is blind to that, and small numbers round less.
func centre(v []float64) {
	middle, _ := midrange(v)
	kernel.Shift(v, v, -middle)
}
