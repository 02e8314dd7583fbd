package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// tieShare is how near the best an action must be to tie with it, as a share of the value.
const tieShare = 1e-12

// TieTolerance returns how far above best a value still ties with it.
func TieTolerance(best, unit float64) float64 {
	if size := math.Abs(best); size > unit {
		return tieShare * size
	}
	return tieShare * unit
}

// PairsPerBlock keeps a block of a table over pairs in the fastest cache.
const PairsPerBlock = 1024

// Optimizer takes Bellman steps:
//
//	Value(s) = min over a of Q(s,a),   Q = c + D next
//
// Policy(s) is the lowest-numbered action that ties with the best.
//
// It skips work by the test of Hastings and van Nunen. From one step to the
// next on the same stage, an action gains at most γ·span(next − previous next)
// on any other. So a state whose best action leads by more than those spans add
// up to keeps that action, and only that row is multiplied.
type Optimizer struct {
	Value  []float64
	Policy []int32
	// Surplus is Q(s, Policy(s)) − Value(s): 0, but for a near-tie.
	Surplus []float64
	// EveryRow asks Step to multiply all rows, so that Means is the whole of D next.
	EveryRow bool
	Means    kernel.RowMeans
	// Strict lets only equal values tie. An iteration that took near ties would stall short of its fixed point.
	Strict bool

	dynamics *Dynamics
	follower *Follower
	unit     float64
	stage    *Stage
	previous []float64
	lead     []float64
	open     []int32 // The states whose best action is in doubt.

	q, best, limit []float64
	chosen         []int32
}

// NewOptimizer returns an Optimizer. unit is the model's Unit.
func NewOptimizer(states int, discount, unit float64, pace *kernel.Pace) *Optimizer {
	return &Optimizer{
		Value: make([]float64, states), Policy: make([]int32, states), Surplus: make([]float64, states),
		dynamics: NewDynamics(discount, pace), unit: unit,
		previous: make([]float64, states), lead: make([]float64, states), open: make([]int32, 0, states),
	}
}

// ReuseProducts lets Step reuse a product once the values are Steady.
func (o *Optimizer) ReuseProducts() {
	o.dynamics.ReuseProducts()
	if o.follower != nil {
		o.follower.ReuseProducts()
	}
}

// Step sets Value and Policy from the next values, which may be Value itself.
func (o *Optimizer) Step(stage *Stage, next []float64) {
	margin := (2*tieShare + 4*stage.P.Rounding()) * max(o.unit, stage.largestCost+kernel.MaxAbs(next))
	o.findOpen(stage, next, margin)
	// Where rows are shared, multiplying them all can be less work than listing those needed.
	if o.EveryRow || 3*len(o.open) > 2*len(next) || stage.P.Entries() <= 2*len(o.open)*stage.Actions+4*len(next) {
		o.Means = o.dynamics.Apply(stage.P, next)
		if len(o.open) < len(next) {
			o.Means.AddChosen(o.Value, stage.Cost, o.Policy)
		}
	} else {
		if len(o.open) > 0 {
			rows := o.dynamics.noRows(stage.P)
			for _, s := range o.open {
				rows.AddRange(int(s)*stage.Actions, stage.Actions)
			}
			o.Means = o.dynamics.applyIn(stage.P, next, rows)
		}
		if o.follower == nil {
			o.follower = NewFollower(len(next), o.dynamics.discount, o.dynamics.pace)
			if o.dynamics.steady != nil {
				o.follower.ReuseProducts()
			}
		}
		o.follower.Apply(stage, next, o.Policy)
		kernel.Add(o.Value, o.follower.Cost, o.follower.Future)
	}
	block := max(1, PairsPerBlock/stage.Actions)
	for from := 0; from < len(o.open); from += block {
		o.compare(o.open[from:min(from+block, len(o.open))], margin)
	}
}

func (o *Optimizer) findOpen(stage *Stage, next []float64, margin float64) {
	if stage == o.stage {
		least, greatest := kernel.RangeOfChange(next, o.previous)
		o.open = kernel.Drain(o.open, o.lead, o.dynamics.discount*(greatest-least), margin)
	} else {
		clear(o.lead)
		o.stage, o.open = stage, kernel.Drain(o.open, o.lead, 0, margin)
	}
	copy(o.previous, next)
}

// compare weighs every action of the given states.
func (o *Optimizer) compare(states []int32, margin float64) {
	actions, count := o.stage.Actions, len(states)
	o.q, o.best, o.limit, o.chosen = Resize(o.q, count*actions), Resize(o.best, count), Resize(o.limit, count), Resize(o.chosen, count)
	for k := 0; k < count; {
		run := 1
		if int(states[count-1]-states[k]) == count-1-k {
			run = count - k
		}
		first := int(states[k]) * actions
		o.Means.AddTo(o.q[k*actions:(k+run)*actions], o.stage.Cost[first:first+run*actions], first)
		k += run
	}
	kernel.RowMin(o.best, o.q)
	if o.Strict {
		copy(o.limit, o.best)
	} else {
		for k, best := range o.best {
			o.limit[k] = best + TieTolerance(best, o.unit)
		}
	}
	kernel.FirstAtMost(o.chosen, o.q, o.limit)
	for k, s := range states {
		at := k*actions + int(o.chosen[k])
		o.Value[s], o.Policy[s], o.Surplus[s] = o.best[k], o.chosen[k], o.q[at]-o.best[k]
		o.limit[k], o.q[at] = o.q[at], math.Inf(1)
	}
	runnerUp, taken := o.best, o.limit
	kernel.RowMin(runnerUp, o.q)
	for k, s := range states {
		o.lead[s] = runnerUp[k] - taken[k] - margin
	}
	o.dynamics.pace.Spend(2*len(o.q) + 10*count)
}
