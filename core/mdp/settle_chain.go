package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// chainSolver solves v = c + D v for a stage with one action, by BiCGSTAB on an
// incomplete elimination of its states. How well that does depends on their order:
//
//   - Post-order is exact on lines, trees and chains without cycles, and nearly so on a cycle.
//   - Worst value first follows the flow across a grid.
//
// It keeps to one until that runs out of steps, then tries the other with more.
type chainSolver struct {
	discount float64
	pace     *kernel.Pace
	// ranked lists the states, worst value first.
	ranked  []int32
	byValue bool
	budget  int

	factors *kernel.Factors
	// factored is the matrix that factors holds.
	factored             *kernel.Matrix
	krylov               krylov
	dynamics             *Dynamics
	residual, correction []float64
	keys                 []uint32
	spare                []int32
}

const (
	firstBudget = 12
	// Past this many steps, BiCGSTAB does better to start afresh.
	largestBudget = 1 << 12
	// finestReduction is about what rounding lets one solve achieve.
	finestReduction = 1e-13
)

func newChainSolver(states int, discount float64, pace *kernel.Pace) *chainSolver {
	x := &chainSolver{
		discount: discount, pace: pace, budget: firstBudget, dynamics: NewDynamics(discount, pace),
		factors: kernel.NewFactors(states, pace),
		ranked:  make([]int32, states), spare: make([]int32, states), keys: make([]uint32, states),
		residual: make([]float64, states), correction: make([]float64, states),
	}
	for s := range x.ranked {
		x.ranked[s] = int32(s)
	}
	return x
}

// solve moves v toward the chain's values, until the residual has shrunk by the share
// reduction or the steps run out. base, if not nil, is what v is a correction to.
func (x *chainSolver) solve(chain *Stage, v, base []float64, reduction float64) {
	reduction = max(reduction, finestReduction)
	entries := unsharedEntries(chain.P, x.pace)
	for {
		size := x.measure(chain, v)
		if size < 0x1p-1000 {
			return
		}
		// Scaled to 1, its squares neither overflow nor vanish.
		kernel.Scale(x.residual, 1/size, x.residual)
		var reached float64
		if entries > 0 {
			if x.factored != chain.P {
				x.factors.Eliminate(chain.P, x.discount, x.order(chain), entries)
				x.factored = chain.P
			}
			x.factors.Enter(x.residual)
			reached = x.krylov.solve(x.factors.Apply, x.correction, x.residual, reduction, x.budget, x.pace)
			x.factors.Leave(x.correction)
		} else {
			reached = x.krylov.solve(func(dst, y []float64) {
				clear(dst)
				x.dynamics.Apply(chain.P, y).AddTo(dst, dst, 0)
				kernel.Subtract(dst, y, dst)
			}, x.correction, x.residual, reduction, x.budget, x.pace)
		}
		kernel.Scale(x.correction, size, x.correction)
		kernel.Add(x.correction, x.correction, v)
		sound := kernel.Dot(x.correction, x.correction) <= math.MaxFloat64
		if sound && (reached <= reduction || x.measure(chain, x.correction) < size) {
			copy(v, x.correction)
			reduction /= reached
		}
		if reduction >= 1 {
			return
		}
		x.byValue, x.factored = !x.byValue, nil
		x.rank(v, base)
		if x.budget >= min(largestBudget, 4*len(v)+firstBudget) {
			return
		}
		x.budget += x.budget / 2
	}
}

// solveFully goes on until only rounding is left or it makes no headway, and returns the size of the residual.
func (x *chainSolver) solveFully(chain *Stage, v []float64) float64 {
	for previous := math.Inf(1); ; {
		size, noise := x.measure(chain, v), chain.P.Rounding()*kernel.MaxAbs(v)
		if size <= noise/4 || !(size < previous/2) {
			return size
		}
		x.solve(chain, v, nil, max(1e-8, noise/size/64))
		previous = size
	}
}

// measure sets the residual, c + D v − v, and returns its size.
func (x *chainSolver) measure(chain *Stage, v []float64) float64 {
	x.dynamics.Q(x.residual, chain, v)
	kernel.Subtract(x.residual, x.residual, v)
	return kernel.MaxAbs(x.residual)
}

func (x *chainSolver) order(chain *Stage) []int32 {
	if x.byValue {
		return x.ranked
	}
	return postOrder(chain.States(), func(s int32) []int32 {
		columns, _ := chain.P.Row(int(s))
		return columns
	}, x.pace)
}

// rank sorts ranked by base + v. It is a stable radix sort on single precision, so
// states that differ by little more than rounding stay as they were.
func (x *chainSolver) rank(v, base []float64) {
	values := x.correction
	copy(values, v)
	if base != nil {
		kernel.Add(values, values, base)
	}
	middle, radius := midrange(values)
	for s, value := range values {
		x.keys[s] = ^math.Float32bits(float32(math.Abs((value-middle)/(radius+0x1p-1000) + 1)))
	}
	for shift := 0; shift < 32; shift += 8 {
		var next [257]int32
		for _, key := range x.keys {
			next[key>>shift&255+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, s := range x.ranked {
			at := &next[x.keys[s]>>shift&255]
			x.spare[*at] = s
			*at++
		}
		x.ranked, x.spare = x.spare, x.ranked
		x.pace.Spend(8 * len(v))
	}
}
