package mdp

import (
	"slices"

	"mdpbounds/core/kernel"
)

const (
	// An evaluation shrinks the residual by these shares, until the policy stays the same.
	firstReduction = 1e-3
	roundReduction = 0.1
	sweepsPerRound = 2
)

// slowSearch takes over where news travels a step a sweep, as in mazes, queues and
// cycles. It improves policies by Gauss-Seidel sweeps, and solves for their values.
type slowSearch struct {
	sweep kernel.Sweep
	// work is the cost of a sweep, or 0 where sweeps do not pay.
	work int
	// policy was the last to be evaluated.
	policy []int32
	before []float64
	// careful has every policy evaluated in full, so that each is better than the last.
	careful bool
	solver  *chainSolver
	pace    *kernel.Pace
}

func newSlowSearch(stage *Stage, discount float64, pace *kernel.Pace) *slowSearch {
	states := stage.States()
	x := &slowSearch{
		sweep:  kernel.Sweep{Discount: discount, Policy: make([]int32, states)},
		policy: make([]int32, states), before: make([]float64, states),
		solver: newChainSolver(states, discount, pace), pace: pace,
	}
	if stage.Actions > 1 {
		x.work = 2 * unsharedEntries(stage.P, pace)
	}
	return x
}

// begin replaces v with the values of a first policy. From cold, that comes of one sweep
// outward from the best state, which gives every state a direction, however far off.
func (x *slowSearch) begin(stage *Stage, v []float64, policy []int32, cold bool) {
	if x.work > 0 {
		x.solver.rank(v, nil)
		x.solver.byValue = true
	}
	if x.work > 0 && cold {
		x.solver.ranked = newPredecessors(stage, x.pace).outward(x.solver.ranked)
		clear(v)
		x.sweep.Unreached = make([]float64, len(v))
		kernel.Fill(x.sweep.Unreached, 1)
		x.sweepAll(stage, v)
		policy, x.sweep.Unreached = x.sweep.Policy, nil
	}
	copy(x.policy, policy)
	x.solver.solve(chainOf(stage, x.policy, x.pace), v, nil, firstReduction)
}

// improve takes one round of policy iteration, on from the optimizer's step. The residual
// need not fall below the share enough.
func (x *slowSearch) improve(stage *Stage, o *Optimizer, v, base []float64, enough float64) {
	copy(x.before, v)
	policy := o.Policy
	// Once nearly all states are sure of their action, a sweep has no news to carry.
	if x.work > 0 && 20*len(o.open) > len(v) {
		x.solver.rank(v, base)
		for range sweepsPerRound {
			x.sweepAll(stage, v)
		}
		policy = x.sweep.Policy
	}
	reduction := enough / 8
	if !x.careful && !slices.Equal(policy, x.policy) {
		reduction = roundReduction
	}
	x.solver.solve(chainOf(stage, policy, x.pace), v, base, min(reduction, roundReduction))

	// Values that are too hopeful can lure the policy into a loop, whose cost then drowns
	// all that they knew. So go back to the last policy, and take no more chances.
	_, spread := midrange(x.before)
	kernel.Subtract(x.before, v, x.before)
	if _, rise := kernel.Range(x.before); rise > spread && !x.careful && base == nil {
		x.careful, policy = true, x.policy
		kernel.Subtract(v, v, x.before)
		x.solver.solve(chainOf(stage, policy, x.pace), v, base, 0)
	}
	copy(x.policy, policy)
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
