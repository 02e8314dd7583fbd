package mdp

import (
	"slices"

	"mdpbounds/core/kernel"
)

// slowSearch takes over where news travels a step a sweep, as in mazes, queues and
// cycles. It improves policies by Gauss-Seidel sweeps, and solves for their values.
type slowSearch struct {
	sweep kernel.Sweep
	// work is the cost of a sweep, or 0 where sweeps do not pay.
	work   int
	policy []int32
	solver *chainSolver
	pace   *kernel.Pace
}

func newSlowSearch(stage *Stage, discount float64, pace *kernel.Pace) *slowSearch {
	states := stage.States()
	x := &slowSearch{
		sweep:  kernel.Sweep{Discount: discount, Unvalued: make([]float64, states)},
		policy: make([]int32, states), solver: newChainSolver(states, discount, pace), pace: pace,
	}
	if stage.Actions > 1 {
		x.work = 3 * unsharedEntries(stage.P, pace)
	}
	return x
}

// begin replaces v with the values of a first policy. From cold, that comes of one sweep
// outward from the best state, which gives every state a direction, however far off.
func (x *slowSearch) begin(stage *Stage, v []float64, greedy []int32, cold bool) {
	// Where sweeps do not pay, this stays the optimizer's own policy.
	x.sweep.Policy = greedy
	if x.work > 0 {
		x.sweep.Policy = slices.Clone(greedy)
		x.solver.rank(v, nil)
		if cold {
			x.solver.ranked = newPredecessors(stage, x.pace).outward(x.solver.ranked)
			clear(v)
			kernel.Shift(x.sweep.Unvalued, x.sweep.Unvalued, 1)
			x.sweepAll(stage, v)
		}
	}
	adopt(x.policy, x.sweep.Policy)
	x.solver.solve(chainOf(stage, x.policy, x.pace), v, nil, firstReduction)
}

const (
	// The first policy is evaluated closely, since values that are too hopeful lure the next into loops.
	firstReduction = 1e-6
	// Later ones are evaluated roughly, until few states change action.
	roundReduction = 1e-2
	sweepsPerRound = 2
)

// improve takes one round of policy iteration. The residual need not fall below the share enough.
func (x *slowSearch) improve(stage *Stage, v, base []float64, enough float64) {
	if x.work > 0 {
		x.solver.rank(v, base)
		for range sweepsPerRound {
			x.sweepAll(stage, v)
		}
	}
	share := adopt(x.policy, x.sweep.Policy)
	x.solver.solve(chainOf(stage, x.policy, x.pace), v, base, max(enough/8, roundReduction*min(1, 100*share)))
}

// sweepAll goes from the best state to the worst, against the flow of a good policy.
func (x *slowSearch) sweepAll(stage *Stage, v []float64) {
	order := x.solver.ranked
	x.sweep.Cost, x.sweep.Value = stage.Cost, v
	x.pace.Blocks(len(order), x.work, func(from, to int) { stage.P.Sweep(&x.sweep, order[len(order)-to:len(order)-from]) })
}

// unsharedEntries counts entries as a loop over every row meets them. It returns 0 where
// that is far more than a product meets, which takes each distinct row once.
func unsharedEntries(p *kernel.Matrix, pace *kernel.Pace) int {
	total := 0
	pace.Blocks(len(p.RowOf), 3*len(p.RowOf), func(from, to int) {
		for i := from; i < to; i++ {
			columns, _ := p.Row(i)
			total += len(columns)
		}
	})
	if total > 6*(p.Entries()+len(p.RowOf)) {
		return 0
	}
	return total
}
