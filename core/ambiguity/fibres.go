package ambiguity

import (
	"math"
	"slices"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// fibres is the least Set that a known true model allows: a cell's row, with its cost, is that of one of
// its states, pushed forward through φ. Its rise is the greatest (P_φ − P̂)·v + costWeight·c, with the whole true cost.
type fibres struct {
	stage, truth *mdp.Stage
	phi          *abstraction.Map
	pusher       *abstraction.Pusher
	progress     *mdp.Progress
	rounding     float64

	v, lifted, means, centres []float64
	weight, size              float64
	successors                []int32
	memberRows, ownRows       *sparse.RowSet
	// multiplied says that all the means and centres are those of v.
	multiplied bool
}

// NewFibres returns the Set of a true stage's own rows. stage must allow whatever some state of a fibre does.
func NewFibres(stage, truth *mdp.Stage, phi *abstraction.Map, progress *mdp.Progress) Set {
	return &fibres{
		stage: stage, truth: truth, phi: phi, pusher: abstraction.NewPusher(phi), progress: progress,
		rounding: 4 * (stage.P.Rounding() + truth.P.Rounding()), lifted: make([]float64, truth.States()),
		means: make([]float64, truth.P.Distinct()), centres: make([]float64, stage.P.Distinct()), memberRows: truth.P.NewRowSet(), ownRows: stage.P.NewRowSet(),
	}
}

func (f *fibres) Aim(v []float64, costWeight float64) {
	f.v, f.weight, f.size, f.multiplied = v, costWeight, vec.MaxAbs(v), false
	abstraction.Lift(f.phi, f.lifted, v)
}

// members yields the true pairs behind a cell's pair.
func (f *fibres) members(pair int) func(yield func(member int) bool) {
	return func(yield func(int) bool) {
		actions := f.stage.Actions
		for _, s := range f.phi.Fibre(pair / actions) {
			if member := int(s)*actions + pair%actions; f.truth.Allows(member) && !yield(member) {
				return
			}
		}
	}
}

// greatest returns the member with the greatest costWeight·c + mean, and that, rounded up. The means must have been found.
func (f *fibres) greatest(pair int) (best int, value float64) {
	actions, truth := f.stage.Actions, f.truth
	cell, value := int(uint32(pair)/uint32(actions)), math.Inf(-1)
	for _, s := range f.phi.Fibre(cell) {
		member := pair + (int(s)-cell)*actions
		cost := f.weight * truth.Cost[member]
		worth := cost + f.means[truth.P.RowOf[member]] + 4*epsilon*math.Abs(cost)
		if truth.CostError != nil {
			worth += 2 * math.Abs(f.weight) * truth.CostError[member]
		}
		if worth > value && truth.Allows(member) {
			best, value = member, worth
		}
	}
	return best, value
}

// multiply finds the means and the centre of one pair.
func (f *fibres) multiply(pair int) {
	if f.multiplied {
		return
	}
	for member := range f.members(pair) {
		f.means[f.truth.P.RowOf[member]] = f.truth.P.MulRow(member, f.lifted)
		f.progress.Spend(20 + f.truth.P.Longest())
	}
	f.centres[f.stage.P.RowOf[pair]] = f.stage.P.MulRow(pair, f.v)
}

func (f *fibres) Rise(pair int) float64 {
	f.multiply(pair)
	return f.multipliedRise(pair)
}

// multipliedRise adds the allowance, which is 0 where v is 0 on all that the pair can reach.
func (f *fibres) multipliedRise(pair int) float64 {
	_, value := f.greatest(pair)
	centre := f.centres[f.stage.P.RowOf[pair]]
	if value == 0 && centre == 0 {
		states, _ := f.Reach(pair)
		if !slices.ContainsFunc(states, func(s int32) bool { return f.v[s] != 0 }) {
			return 0
		}
	}
	return value - centre + f.rounding*f.size
}

func (f *fibres) Rises(dst []float64, pairs []int32) {
	if !f.multiplied {
		f.memberRows.Clear()
		f.ownRows.Clear()
		for _, pair := range pairs {
			f.ownRows.Add(int(pair))
			for member := range f.members(int(pair)) {
				f.memberRows.Add(member)
			}
		}
		f.truth.P.MulVecRows(f.means, f.lifted, f.memberRows, f.progress)
		f.stage.P.MulVecRows(f.centres, f.v, f.ownRows, f.progress)
	}
	for i, pair := range pairs {
		dst[i] = f.multipliedRise(int(pair))
		f.progress.Spend(20)
	}
}

func (f *fibres) Ceilings(dst []float64) {
	f.truth.P.MulVec(f.means, f.lifted, f.progress)
	f.stage.P.MulVec(f.centres, f.v, f.progress)
	f.multiplied = true
	for pair := range dst {
		if dst[pair] = 0; f.stage.Allows(pair) {
			dst[pair] = f.multipliedRise(pair)
			f.progress.Spend(5 * len(f.lifted) / len(f.v))
		}
	}
}

func (f *fibres) pushed(member int) (row Row) {
	row.Columns, row.Probabilities = f.pusher.Push(f.truth.P.Row(member))
	f.progress.Spend(20 + 10*len(row.Columns))
	return row
}

func (f *fibres) Extreme(pair int, out *Rows) float64 {
	f.multiply(pair)
	member, _ := f.greatest(pair)
	f.pushed(member).appendTo(out)
	return f.truth.Cost[member]
}

func (f *fibres) Reach(pair int) (states []int32, anywhere bool) {
	var own []int32
	f.successors = f.successors[:0]
	for member := range f.members(pair) {
		f.successors = append(f.successors, ownSuccessors(f.pushed(member), &own)...)
	}
	slices.Sort(f.successors)
	f.successors = slices.Compact(f.successors)
	return f.successors, false
}

func (f *fibres) Stray(pair int, weights []float64, elsewhere float64) float64 {
	return 2 * f.Moved(pair) * max(elsewhere, vec.MaxAbs(weights))
}

func (f *fibres) Moved(pair int) (moved float64) {
	for member := range f.members(pair) {
		if distance := variation(f.pushed(member), rowOf(f.stage, pair)); distance > 0 {
			moved = max(moved, distance+f.rounding)
		}
	}
	return moved
}

func (f *fibres) Contains(pair int, columns []int32, probabilities []float64) bool {
	row, isLaw := tidyLaw(columns, probabilities)
	for member := range f.members(pair) {
		if isLaw && variation(f.pushed(member), row) <= tolerance {
			return true
		}
	}
	return false
}

// union holds the rows of a set, and a few more that lie just outside it.
type union struct {
	Set
	more       Set
	successors []int32
}

// Union returns the rows of both sets. Those of more must be within rounding of the first's.
func Union(set, more Set) Set { return &union{Set: set, more: more} }

func (u *union) Aim(v []float64, costWeight float64) {
	u.Set.Aim(v, costWeight)
	u.more.Aim(v, costWeight)
}

func (u *union) Rise(pair int) float64 {
	if u.Moved(pair) == 0 {
		return 0
	}
	return max(u.Set.Rise(pair), u.more.Rise(pair))
}

func (u *union) Rises(dst []float64, pairs []int32) {
	for i, pair := range pairs {
		dst[i] = u.Rise(int(pair))
	}
}

func (u *union) Ceilings(dst []float64) {
	more := make([]float64, len(dst))
	u.Set.Ceilings(dst)
	u.more.Ceilings(more)
	vec.Max(dst, dst, more)
}

func (u *union) Reach(pair int) (states []int32, anywhere bool) {
	states, anywhere = u.Set.Reach(pair)
	more, _ := u.more.Reach(pair)
	u.successors = append(append(u.successors[:0], states...), more...)
	slices.Sort(u.successors)
	return slices.Compact(u.successors), anywhere
}

func (u *union) Stray(pair int, weights []float64, elsewhere float64) float64 {
	return max(u.Set.Stray(pair, weights, elsewhere), u.more.Stray(pair, weights, elsewhere))
}

func (u *union) Moved(pair int) float64 {
	if moved := u.Set.Moved(pair); moved > 0 {
		return moved + 2*tolerance
	}
	return u.more.Moved(pair)
}
