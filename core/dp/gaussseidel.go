package dp

import (
	"math"
	"slices"

	"mdpbounds/core/internal/graph"
	"mdpbounds/core/internal/linsolve"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const (
	// An evaluation shrinks the residual by this share, until the policy stays the same.
	roughReduction = 0.1
	// A change below this share of the values' spread leaves their order much as it was.
	reordering = 1e-5
	// A sweep repays its time if it changes this share of the actions that a plain step does.
	worthwhileChanges = 0.5
	// roughPatience is how many rounds may fail to halve the span before rough evaluations are given up.
	roughPatience = 20
)

// gaussSeidel takes over where news travels a step a sweep, as in mazes, queues and
// cycles. It improves policies by Gauss-Seidel sweeps, and solves for their values.
type gaussSeidel struct {
	*linsolve.Solver
	pairs []int32
	// work is the cost of a sweep, or 0 where sweeps do not pay.
	work int
	// rest is the rounds left until the next sweep.
	rest, lastRest int
	// careful has every policy evaluated in full, so that each is better than the last.
	careful bool
}

// slowDown turns to gaussSeidel, and replaces v with the values of a first policy. From cold, that
// comes of one sweep outward from the best state, which gives every state a direction, however far off.
func (x *policySearch) slowDown(v []float64, cold bool) {
	slow := &gaussSeidel{Solver: linsolve.NewSolver(len(v), x.progress), pairs: make([]int32, len(v))}
	x.slow, slow.Base, x.follower, x.restless = slow, x.base, nil, true
	// A large model has no room for the products, the search and the solver's vectors at once.
	x.dynamics.means, x.future = nil, sparse.Product{}
	if x.stage.Actions > 1 {
		slow.work = 2 * unsharedEntries(x.stage.P, x.progress)
	}
	if slow.ByValue = slow.work > 0; slow.ByValue {
		slow.Rank(v)
	}
	if slow.work > 0 && cold {
		search := graph.NewPredecessors(x.stage.P, x.stage.Cost, x.progress).Search(nil)
		for _, s := range slices.Backward(slow.Ranked) {
			search.Reach(s)
			search.Spread(nil)
		}
		slow.Ranked = search.Order
		slices.Reverse(slow.Ranked)
		clear(v)
		x.sweep(v, slices.Repeat([]float64{1}, len(v)), math.Inf(1))
	}
	x.dynamics.means = slow.Scratch(x.stage.P.Distinct())
	copy(x.evaluated, x.Policy)
	x.evaluate(x.Policy, v, roughReduction)
}

// improve takes one round of policy iteration, on from a step whose radius has not halved for idle rounds.
func (x *policySearch) improve(v []float64, e enclosure, idle int) {
	slow := x.slow
	slow.Base, slow.careful = x.base, slow.careful || idle > roughPatience
	_, spread := vec.Midrange(x.runnersUp.previous)
	if slow.rest--; slow.work > 0 && slow.rest < 0 {
		x.carryNews(v, e.radius, e.radius > reordering*spread && x.base == nil, idle >= patience)
	}
	reduction := roughReduction
	if slow.careful || slices.Equal(x.Policy, x.evaluated) {
		reduction = min(reduction, e.enough/e.radius/8)
	}
	x.evaluate(x.Policy, v, reduction)

	// Values that are too hopeful can lure the policy into a loop, whose cost then drowns
	// all that they knew. So go back to the last policy, and take no more chances.
	if _, rise := vec.RangeOfChange(v, x.runnersUp.previous); rise > spread && !slow.careful && x.base == nil {
		slow.careful = true
		copy(v, x.runnersUp.previous)
		x.evaluate(x.evaluated, v, 0)
	} else {
		copy(x.evaluated, x.Policy)
	}
}

// carryNews sweeps, and takes ever longer rests while that changes far fewer actions than the step before it did.
func (x *policySearch) carryNews(v []float64, sure float64, reorder, bothWays bool) {
	slow := x.slow
	if x.changed = vec.Differing(x.changed, x.Policy, x.evaluated); len(x.changed) == 0 {
		return
	}
	if reorder {
		slow.Rank(v)
	}
	changes := x.sweep(v, nil, sure)
	if bothWays {
		// News of a second goal comes from among the worst states, and would spread only a step a round.
		slices.Reverse(slow.Ranked)
		changes += x.sweep(v, nil, math.Inf(1))
		slices.Reverse(slow.Ranked)
	}
	if slow.lastRest = 2*slow.lastRest + 1; float64(changes) >= worthwhileChanges*float64(len(x.changed)) {
		slow.lastRest = 0
	}
	slow.rest = slow.lastRest
}

func (x *policySearch) evaluate(policy []int32, v []float64, reduction float64) {
	for s, a := range policy {
		x.slow.pairs[s] = int32(s*x.stage.Actions) + a
	}
	x.slow.Improve(&linsolve.Chain{P: x.stage.P, Cost: x.stage.Cost, Discount: x.precision.Discount, Pairs: x.slow.pairs}, v, reduction)
}

// sweep goes from the best state to the worst, against the flow of a good policy. It returns how many changed action.
func (x *policySearch) sweep(v, unreached []float64, sure float64) (changes int) {
	order := x.slow.Ranked
	sweep := sparse.Sweep{P: x.stage.P, Cost: x.stage.Cost, Discount: x.precision.Discount, Policy: x.Policy, Value: v, Unreached: unreached, RunnerUp: x.runnersUp.floor, Sure: sure}
	x.progress.Blocks(len(order), x.slow.work, func(from, to int) { changes += sweep.Update(order[len(order)-to : len(order)-from]) })
	return changes
}

// unsharedEntries counts entries as a loop over every row meets them, or returns 0 where that is not worth spelling out.
func unsharedEntries(p *mdp.Matrix, progress *mdp.Progress) int {
	rows := len(p.RowOf)
	total := rows * p.Entries() / p.Distinct()
	// A long row that many share would not show in that estimate.
	if p.WorthSpellingOut(total, rows) && !p.WorthSpellingOut(rows*p.Longest(), rows) {
		total = 0
		for i := range rows {
			columns, _ := p.Row(i)
			total += len(columns)
			progress.Spend(3)
		}
	}
	if !p.WorthSpellingOut(total, rows) {
		return 0
	}
	return total
}
