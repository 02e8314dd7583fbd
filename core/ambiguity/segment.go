package ambiguity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/mdp"
)

// Segment is the Set in which each pair's row, with its mean cost, is a mixture of two stages'.
// Its rise counts the cost's: it is the greatest (p − P̂)·v + costWeight·(mean cost − the stage's).
type Segment struct {
	stage    *mdp.Stage
	ends     [2]*mdp.Stage
	progress *mdp.Progress
	moved    []float64
	v        []float64
	weight   float64
	// excess has, for each end, its rows less the stage's.
	excess     [2]Rows
	successors []int32
}

// NewSegment returns the Set between two stages, which must allow what stage allows. exact is as for NewBall.
func NewSegment(stage, from, to *mdp.Stage, exact []bool, progress *mdp.Progress) (*Segment, error) {
	s := &Segment{stage: stage, ends: [2]*mdp.Stage{from, to}, progress: progress, moved: make([]float64, len(stage.Cost))}
	var excess signed
	for k, end := range s.ends {
		if end.States() != stage.States() || end.Actions != stage.Actions {
			return nil, mdp.Invalid("family", "has a model with %d states and %d actions, beside one with %d and %d. Give them all the same.", end.States(), end.Actions, stage.States(), stage.Actions)
		}
		for pair, cost := range stage.Cost {
			if end.Allows(pair) != stage.Allows(pair) {
				return nil, mdp.Invalid("family", "allows action %d of state %d in only some of its models. Forbid the same actions in all.", pair%stage.Actions, pair/stage.Actions)
			}
			if !isFree(stage, exact, pair) {
				s.excess[k].EndRow()
				continue
			}
			excess.setDifference(rowOf(end, pair), rowOf(stage, pair))
			Row{excess.states, excess.masses}.appendTo(&s.excess[k])
			progress.Spend(20 + 10*len(excess.states))
			// A pair whose cost alone is in doubt is still not exact.
			if len(excess.masses) > 0 || end.Cost[pair] != cost {
				s.moved[pair] = max(s.moved[pair], min(1, roundUp(floats.Norm(excess.masses, 1)/2, len(excess.masses))), shallowest)
			}
		}
	}
	return s, nil
}

// Aim is as in Set.
func (s *Segment) Aim(v []float64, costWeight float64) { s.v, s.weight = v, costWeight }

// riseTo returns the rise at one end.
func (s *Segment) riseTo(end, pair int) float64 {
	states, masses := s.excess[end].Row(pair)
	rise := s.weight * (s.ends[end].Cost[pair] - s.stage.Cost[pair])
	size := math.Abs(rise)
	for k, state := range states {
		term := masses[k] * s.v[state]
		rise, size = rise+term, size+math.Abs(term)
	}
	s.progress.Spend(20 + 10*len(states))
	return rise + float64(len(states)+4)*epsilon*size
}

// Rise is as in Set. It also covers the rounding of each end's row and mean cost.
func (s *Segment) Rise(pair int) float64 {
	if s.moved[pair] == 0 {
		return 0
	}
	rise := max(s.riseTo(0, pair), s.riseTo(1, pair))
	for _, stage := range [3]*mdp.Stage{s.stage, s.ends[0], s.ends[1]} {
		row, size := rowOf(stage, pair), 0.0
		for k, state := range row.Columns {
			size += row.Probabilities[k] * math.Abs(s.v[state])
		}
		if rise += 3 * stage.P.Rounding() * size; stage.CostError != nil {
			rise += math.Abs(s.weight) * stage.CostError[pair]
		}
	}
	return rise
}

// Rises is as in Set.
func (s *Segment) Rises(dst []float64, pairs []int32) {
	for i, pair := range pairs {
		dst[i] = s.Rise(int(pair))
	}
}

// Ceilings gives the rises themselves.
func (s *Segment) Ceilings(dst []float64) {
	for pair := range s.moved {
		dst[pair] = s.Rise(pair)
	}
}

// End returns the stage whose row and mean cost attain the pair's rise.
func (s *Segment) End(pair int) *mdp.Stage {
	switch {
	case s.moved[pair] == 0:
		return s.stage
	case s.riseTo(1, pair) > s.riseTo(0, pair):
		return s.ends[1]
	}
	return s.ends[0]
}

// Extreme appends the row of End.
func (s *Segment) Extreme(pair int, out *Rows) float64 {
	end := s.End(pair)
	rowOf(end, pair).appendTo(out)
	return end.Cost[pair] - s.stage.Cost[pair]
}

func (s *Segment) endsOf(pair int) [2]*mdp.Stage {
	if s.moved[pair] == 0 {
		return [2]*mdp.Stage{s.stage, s.stage}
	}
	return s.ends
}

// Reach is as in Set.
func (s *Segment) Reach(pair int) (states []int32, anywhere bool) {
	for _, end := range s.endsOf(pair) {
		states = append(states, ownSuccessors(rowOf(end, pair), &s.successors)...)
	}
	slices.Sort(states)
	return slices.Compact(states), false
}

// Stray is convex along the segment, and so is greatest at an end.
func (s *Segment) Stray(pair int, weights []float64, elsewhere float64) (stray float64) {
	own := rowOf(s.stage, pair)
	for end := range s.excess {
		states, masses := s.excess[end].Row(pair)
		sum := 0.0
		for k, state := range states {
			w := elsewhere
			if at, found := slices.BinarySearch(own.Columns, state); found {
				w = weights[at]
			}
			sum += w * math.Abs(masses[k])
		}
		stray = max(stray, roundUp(sum, len(states)))
	}
	return stray
}

// Moved is as in Set, and is also above 0 where only the cost is in doubt.
func (s *Segment) Moved(pair int) float64 { return s.moved[pair] }

// Contains compares a row with the nearest mixture.
func (s *Segment) Contains(pair int, columns []int32, probabilities []float64) bool {
	row, isLaw := tidyLaw(columns, probabilities)
	ends := s.endsOf(pair)
	from, to := rowOf(ends[0], pair), rowOf(ends[1], pair)
	states, _ := s.Reach(pair)
	var along, length, within float64
	for _, state := range states {
		way := to.at(state) - from.at(state)
		along, length, within = along+way*(row.at(state)-from.at(state)), length+way*way, within+row.at(state)
	}
	share := min(1, max(0, along/max(length, shallowest)))
	return isLaw && within >= 1-2*tolerance && !slices.ContainsFunc(states, func(state int32) bool {
		return math.Abs((1-share)*from.at(state)+share*to.at(state)-row.at(state)) > tolerance
	})
}
