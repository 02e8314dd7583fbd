package dp

import (
	"math"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// runnersUp is how actions are skipped. It holds, for each state, a floor under every action but the one chosen.
// From one step to the next on a stage, each action's value rises by at least γ times the least change in
// the values that it can reach. So while the chosen action stays below the floor, no other need be weighed
// (Hastings and van Nunen).
type runnersUp struct {
	// floor is the caller's to set, wherever it has weighed every action. −Inf says nothing.
	floor []float64

	// The floors hold for this stage at the values previous, but for rounding.
	stage    *mdp.Stage
	previous []float64
	rounding float64
	// contests counts the states that have been contested on this stage, until neighbours are sought.
	contests   int
	neighbours *sparse.Neighbours
}

// contestsBeforeNeighbours is how often each state is contested, on the whole, before their search is likely to pay.
const contestsBeforeNeighbours = 3

// move brings the floors to the next values, and reports false if the stage has changed and so they say nothing.
// local says that enough products are at stake to seek the neighbours.
func (r *runnersUp) move(stage *mdp.Stage, next []float64, discount float64, local bool, progress *mdp.Progress) bool {
	known, rounding := stage == r.stage, 2*stage.Rounding()*(stage.LargestCost()+vec.MaxAbs(next))
	if !known {
		r.stage, r.contests, r.neighbours, r.floor = stage, 0, nil, mdp.Resize(r.floor, len(next))
	} else if local && r.contests >= contestsBeforeNeighbours*len(next) {
		r.contests, r.neighbours = math.MinInt, stage.P.Neighbours(progress)
	}
	switch slack := rounding + r.rounding; {
	case !known:
		vec.Fill(r.floor, math.Inf(-1))
	case r.neighbours != nil:
		vec.Subtract(r.previous, next, r.previous)
		r.neighbours.AddLeast(r.floor, r.previous, discount, slack)
	default:
		least, _ := vec.RangeOfChange(next, r.previous)
		vec.Shift(r.floor, r.floor, discount*least-slack)
	}
	r.previous, r.rounding = append(r.previous[:0], next...), rounding
	return known
}

// contested lists the states in which another action may come within doubt of the chosen one's value.
func (r *runnersUp) contested(list []int32, chosen []float64, doubt float64) []int32 {
	list = vec.NotAbove(list, r.floor, chosen, doubt)
	r.contests += len(list)
	return list
}
