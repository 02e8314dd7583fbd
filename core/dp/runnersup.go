package dp

import (
	"math"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// RunnersUp is how actions are skipped. It holds, for each state, a floor under every action but the one chosen.
// From one step of an operator to the next, each action's value rises by at least γ times the least change in
// the values that it can reach. So while the chosen action stays below the floor, no other need be weighed
// (Hastings and van Nunen).
type RunnersUp struct {
	// Floor is the caller's to set, wherever it has weighed every action. −Inf says nothing.
	Floor []float64

	// The floors hold for this operator at the values previous, but for rounding.
	operator any
	previous []float64
	rounding float64
	// contests counts the states that have been contested under this operator, until neighbours are sought.
	contests   int
	neighbours *sparse.Neighbours
}

// contestsBeforeNeighbours is how often each state is contested, on the whole, before their search is likely to pay.
const contestsBeforeNeighbours = 3

// Move brings the floors to the next values, and reports false if the operator has changed and so they say nothing.
// rounding bounds twice the error of an action's value. reach, unless it is nil, holds all the moves that can be made.
func (r *RunnersUp) Move(operator any, next []float64, discount, rounding float64, reach *mdp.Matrix, progress *mdp.Progress) bool {
	known := operator == r.operator
	if !known {
		r.operator, r.contests, r.neighbours, r.Floor = operator, 0, nil, mdp.Resize(r.Floor, len(next))
	} else if reach != nil && r.contests >= contestsBeforeNeighbours*len(next) {
		r.contests, r.neighbours = math.MinInt, reach.Neighbours(progress)
	}
	switch slack := rounding + r.rounding; {
	case !known:
		vec.Fill(r.Floor, math.Inf(-1))
	case r.neighbours != nil:
		vec.Subtract(r.previous, next, r.previous)
		r.neighbours.AddLeast(r.Floor, r.previous, discount, slack)
	default:
		least, _ := vec.RangeOfChange(next, r.previous)
		vec.Shift(r.Floor, r.Floor, discount*least-slack)
	}
	r.previous, r.rounding = append(r.previous[:0], next...), rounding
	return known
}

// Contested lists the states in which another action may come within doubt of the chosen one's value.
func (r *RunnersUp) Contested(list []int32, chosen []float64, doubt float64) []int32 {
	list = vec.NotAbove(list, r.Floor, chosen, doubt)
	r.contests += len(list)
	return list
}
