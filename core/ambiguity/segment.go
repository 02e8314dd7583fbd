package ambiguity

import (
	"math"
	"slices"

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
	// Each pair that can move has a term for its cost, and then one for each state that it can reach.
	terms      []term
	starts     []int
	successors []int32
}

// term is a chance or a cost at each end, less the stage's. slack is the rounding to allow for each unit of value that it weighs.
type term struct {
	state  int32
	excess [2]float64
	slack  float64
}

// NewSegment returns the Set between two stages, which must allow what stage allows. exact is as for NewBall.
func NewSegment(stage, from, to *mdp.Stage, exact []bool, progress *mdp.Progress) (*Segment, error) {
	s := &Segment{stage: stage, ends: [2]*mdp.Stage{from, to}, progress: progress, moved: make([]float64, len(stage.Cost)), starts: make([]int, len(stage.Cost)+1)}
	for _, end := range s.ends {
		if end.States() != stage.States() || end.Actions != stage.Actions {
			return nil, mdp.Invalid("family", "has a model with %d states and %d actions, beside one with %d and %d. Give them all the same.", end.States(), end.Actions, stage.States(), stage.Actions)
		}
	}
	var states []int32
	for pair := range stage.Cost {
		if from.Allows(pair) != stage.Allows(pair) || to.Allows(pair) != stage.Allows(pair) {
			return nil, mdp.Invalid("family", "allows action %d of state %d in only some of its models. Forbid the same actions in all.", pair%stage.Actions, pair/stage.Actions)
		}
		if isFree(stage, exact, pair) {
			states = s.addTerms(pair, states)
		}
		s.starts[pair+1] = len(s.terms)
	}
	return s, nil
}

// Aim is as in Set.
func (s *Segment) Aim(v []float64, costWeight float64) { s.v, s.weight = v, costWeight }

// addTerms lists a pair's terms, unless it is the same in all three stages. states is workspace, and is returned.
func (s *Segment) addTerms(pair int, states []int32) []int32 {
	stages := [3]*mdp.Stage{s.ends[0], s.ends[1], s.stage}
	rows := [3]Row{rowOf(stages[0], pair), rowOf(stages[1], pair), rowOf(stages[2], pair)}
	states = append(append(append(states[:0], rows[0].Columns...), rows[1].Columns...), rows[2].Columns...)
	slices.Sort(states)
	states = slices.Compact(states)
	s.progress.Spend(50 + 100*len(states))

	first, summing := len(s.terms), float64(len(states)+6)*epsilon
	var costs term
	var moved [2]float64
	for k, stage := range stages {
		if k < 2 {
			costs.excess[k] = stage.Cost[pair] - s.stage.Cost[pair]
		}
		if stage.CostError != nil {
			costs.slack += stage.CostError[pair]
		}
	}
	s.terms = append(s.terms, costs)
	for _, state := range states {
		t, own := term{state: state}, rows[2].at(state)
		for k, stage := range stages {
			chance := rows[k].at(state)
			if t.slack += 3 * stage.P.Rounding() * chance; k < 2 {
				t.excess[k] = chance - own
				moved[k] += math.Abs(chance - own)
			}
		}
		s.terms = append(s.terms, t)
	}
	// A pair whose cost alone is in doubt is still not exact.
	if moved == [2]float64{} && costs.excess == [2]float64{} {
		s.terms = s.terms[:first]
		return states
	}
	s.moved[pair] = max(min(1, roundUp(max(moved[0], moved[1])/2, len(states))), shallowest)
	for k, t := range s.terms[first:] {
		s.terms[first+k].slack = (1 + summing) * (t.slack + summing*max(math.Abs(t.excess[0]), math.Abs(t.excess[1])))
	}
	return states
}

// riseTo returns the rise at each end, and what covers its rounding, with that of the rows and the mean costs.
func (s *Segment) riseTo(pair int) (from, to, slack float64) {
	terms := s.terms[s.starts[pair]:s.starts[pair+1]]
	for k := range terms {
		t, x := &terms[k], s.weight
		if k > 0 {
			x = s.v[t.state]
		}
		from, to, slack = from+t.excess[0]*x, to+t.excess[1]*x, slack+t.slack*math.Abs(x)
	}
	s.progress.Spend(10 + 4*len(terms))
	return from, to, slack
}

// Rise is as in Set.
func (s *Segment) Rise(pair int) float64 {
	from, to, slack := s.riseTo(pair)
	if to > from {
		return to + slack
	}
	return from + slack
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
	switch from, to, _ := s.riseTo(pair); {
	case s.moved[pair] == 0:
		return s.stage
	case to > from:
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
func (s *Segment) Stray(pair int, weights []float64, elsewhere float64) float64 {
	if s.moved[pair] == 0 {
		return 0
	}
	own, terms := rowOf(s.stage, pair).Columns, s.terms[s.starts[pair]+1:s.starts[pair+1]]
	from, to, at := 0.0, 0.0, 0
	for _, t := range terms {
		w := elsewhere
		if at < len(own) && own[at] == t.state {
			w, at = weights[at], at+1
		}
		from, to = from+w*math.Abs(t.excess[0]), to+w*math.Abs(t.excess[1])
	}
	return roundUp(max(from, to), len(terms))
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
