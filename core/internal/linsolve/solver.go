package linsolve

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/graph"
	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/vec"
)

// Solver solves v = c + γ P v. Where the moves are short it eliminates the states in a
// band. Elsewhere it uses BiCGSTAB on an ILU, whose worth depends on the order of the states:
//
//   - Post-order is exact on lines, trees and chains without cycles, and nearly so on a cycle.
//   - Worst value first follows the flow across a grid.
//
// It keeps to one until that runs out of steps, then tries the other with more.
type Solver struct {
	// Ranked lists the states, worst value first, and ByValue says to use that order.
	Ranked  []int32
	ByValue bool
	// Base, if not nil, is what the values sought are a correction to.
	Base []float64

	budget   int
	residual []float64
	// orders has two entries for each state.
	orders   []int32
	band     vec.Buffer
	ilu      ilu
	bicgstab bicgstab
	progress *progress.Progress
}

const (
	firstBudget = 12
	// Past this many steps, BiCGSTAB does better to start afresh.
	largestBudget = 1 << 12
	// finestReduction is about what rounding lets one solve achieve.
	finestReduction = 1e-13
	// smallBand is how many numbers a band may keep, even if the model has fewer.
	smallBand = 1 << 19
)

// NewSolver returns a Solver for chains with a given number of states.
func NewSolver(states int, progress *progress.Progress) *Solver {
	return &Solver{
		Ranked: vec.Counting(states), budget: firstBudget, residual: make([]float64, states), orders: make([]int32, 2*states),
		ilu: ilu{progress: progress}, bicgstab: newBiCGSTAB(states, progress), progress: progress,
	}
}

// Improve moves v toward the chain's values, until the residual has shrunk by the share reduction or the steps run out.
func (x *Solver) Improve(c *Chain, v []float64, reduction float64) {
	n, entries := len(v), c.entries()
	for goal := 0.0; ; x.budget += x.budget / 2 {
		if reach, narrow := c.reach(x.budget*(min(entries, c.P.Entries())+6*n), max(smallBand, c.P.Entries()), x.progress); narrow {
			c.solveInBand(v, reach, &x.band, x.progress)
			return
		}
		var size float64
		apply := x.ilu.apply
		if c.P.WorthSpellingOut(entries, n) {
			size = x.ilu.factor(c, x.residual, v, x.order(c), &x.bicgstab.space)
			x.ilu.precondition(x.residual)
		} else {
			plain := c.operator(x.progress)
			size, apply = plain.residuals(x.residual, v), unconditioned(plain.mulVec)
		}
		if goal == 0 {
			goal = size * max(reduction, finestReduction)
		}
		if size <= goal || x.bicgstab.solve(apply, v, x.residual, goal/size, x.budget) <= max(goal/size, finestReduction) {
			return
		}
		x.ByValue = !x.ByValue
		x.Rank(v)
		if x.budget >= min(largestBudget, 4*n+firstBudget) {
			return
		}
	}
}

// Solve goes on until the residual is down to enough or to rounding, or it makes no headway, and returns the residual's size.
func (x *Solver) Solve(c *Chain, v []float64, enough float64) float64 {
	plain := c.operator(x.progress)
	for previous := math.Inf(1); ; {
		size, goal := plain.residuals(x.residual, v), max(enough, 4*roundoff.Unit*vec.MaxAbs(v))
		if size <= goal || !(size < previous/2) {
			return size
		}
		x.Improve(c, v, max(1e-8, goal/size/16))
		previous = size
	}
}

// Visits returns the expected discounted visits to each state from a starting law: the y with y = initial + γ y P.
func (x *Solver) Visits(c *Chain, initial []float64) []float64 {
	// The result is exact for a starting law that is this near, in total, to the one given.
	const goal, acceptable = 1e-13, 1e-7
	n, plain := len(initial), c.operator(x.progress)
	visits, step, apply := make([]float64, n), make([]float64, n), unconditioned(plain.mulVecTrans)
	conditioned := c.P.WorthSpellingOut(c.entries(), n)
	if conditioned {
		x.ilu.factor(c, x.residual, visits, x.order(c), &x.bicgstab.space)
		x.ilu.transpose()
		apply = x.ilu.apply
	}
	size := math.Inf(1)
	for idle := 0; ; {
		plain.mulVecTrans(x.residual, visits)
		vec.Subtract(x.residual, initial, x.residual)
		previous := size
		if size = floats.Norm(x.residual, 1); !(size < previous/2) {
			idle++
		}
		if size <= goal || idle > 3 || (idle > 0 && size <= acceptable) {
			break
		}
		if clear(step); conditioned {
			x.ilu.substitute(x.residual, x.ilu.lower)
		}
		if x.bicgstab.solve(apply, step, x.residual, 1e-8, min(largestBudget, 4*n+firstBudget)); conditioned {
			vec.Divide(step, step, x.ilu.pivots)
		}
		vec.Add(visits, visits, step)
	}
	if !(size <= acceptable) {
		if exact := Eliminate(c, x.progress); exact != nil {
			return exact.Visits(initial)
		}
	}
	vec.AtLeast(visits, visits, 0)
	return visits
}

// Scratch lends workspace that the Solver uses only during its calls.
func (x *Solver) Scratch(n int) []float64 {
	return x.bicgstab.space.Take(max(n, 5*len(x.residual)))[:n]
}

func (x *Solver) order(c *Chain) []int32 {
	if x.ByValue {
		return x.Ranked
	}
	return graph.PostOrder(c.P, c.Pairs, x.orders, x.progress)
}

// Rank sorts Ranked by Base, or else by v.
func (x *Solver) Rank(v []float64) {
	if x.Base != nil {
		v = x.Base
	}
	vec.SortDescending(x.Ranked, v, x.orders)
	x.progress.Spend(32 * len(v))
}
