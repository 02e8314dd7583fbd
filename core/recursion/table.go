package recursion

import (
	"slices"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Table is a function of the state and the action, at the current stage. It returns the entries
// of the states from to to, which are good until its next call. NaN marks a pair that does not count.
//
// A set of actions is a Table of 0 and NaN, and a nil one holds them all.
type Table func(from, to int) []float64

// Table returns the table whose entries fill writes. They are found only when asked for.
func (s *Schedule) Table(fill func(dst []float64, from, to int)) Table {
	var entries []float64
	stage, first, end, actions := -1, 0, 0, s.model.Actions
	return func(from, to int) []float64 {
		if stage != s.Stage || from < first || to > end {
			entries, stage, first, end = mdp.Resize(entries, (to-from)*actions), s.Stage, from, to
			fill(entries, from, to)
		}
		return entries[(from-first)*actions : (to-first)*actions]
	}
}

// Whole returns the table that has these entries at every stage.
func (s *Schedule) Whole(entries []float64) Table {
	return func(from, to int) []float64 { return entries[from*s.model.Actions : to*s.model.Actions] }
}

// Given returns a table that build gives whole, or as one entry for every pair. It is asked again only at a stage whose key differs.
func Given[Key comparable](s *Schedule, key func() Key, build func(Key) []float64) Table {
	var table Table
	var last Key
	return func(from, to int) []float64 {
		if now := key(); table == nil || now != last {
			entries := build(now)
			if table, last = s.Whole(entries), now; len(entries) == 1 {
				table = s.Constant(entries[0])
			}
		}
		return table(from, to)
	}
}

// Costs returns the costs of some stages.
func (s *Schedule) Costs(stages []*mdp.Stage) Table {
	return Given(s, func() *mdp.Stage { return Current(s, stages) }, func(stage *mdp.Stage) []float64 {
		if !stage.Restricted() {
			return stage.Cost
		}
		cost := slices.Clone(stage.Cost)
		vec.MarkInfinite(cost)
		return cost
	})
}

// Widen moves a table that is made from the stages' costs to one side, by their own rounding.
func (s *Schedule) Widen(table Table, stages []*mdp.Stage, side Side) Table {
	if !slices.ContainsFunc(stages, func(stage *mdp.Stage) bool { return stage.CostError != nil }) {
		return table
	}
	return s.Table(func(dst []float64, from, to int) {
		copy(dst, table(from, to))
		if stage := Current(s, stages); stage.CostError != nil {
			vec.AddScaled(dst, 2*float64(side), stage.CostError[from*stage.Actions:to*stage.Actions])
		}
	})
}

// Abs returns |table|.
func (s *Schedule) Abs(table Table) Table {
	return s.Table(func(dst []float64, from, to int) { vec.Abs(dst, table(from, to)) })
}

// Minus returns x − y.
func (s *Schedule) Minus(x, y Table) Table {
	return s.Table(func(dst []float64, from, to int) { vec.Subtract(dst, x(from, to), y(from, to)) })
}

// Largest returns the largest size of a table's entries, once the steps added so far have run. That of a nil one is 0.
func (s *Schedule) Largest(states int, table Table) func() float64 {
	if table == nil {
		return func() float64 { return 0 }
	}
	largest := 0.0
	s.EachBlock(states, func(from, to int) {
		if from == 0 {
			largest = 0
		}
		largest = max(largest, vec.MaxAbs(table(from, to)))
	})
	return func() float64 { return largest }
}

// Constant returns the table whose entries are all the same.
func (s *Schedule) Constant(entry float64) Table {
	var entries []float64
	return func(from, to int) []float64 {
		if count := (to - from) * s.model.Actions; count > len(entries) {
			entries = slices.Repeat([]float64{entry}, count)
		}
		return entries[:(to-from)*s.model.Actions]
	}
}

// LiftTable returns table∘φ.
func (s *Schedule) LiftTable(phi *abstraction.Map, table Table) Table {
	if phi.IsIdentity() || table == nil {
		return table
	}
	// Every block reads all the cells, which must be found only once a stage.
	once := s.Table(func(dst []float64, from, to int) { copy(dst, table(from, to)) })
	return s.Table(func(dst []float64, from, to int) {
		whole, actions := once(0, phi.Cells), s.model.Actions
		for k, cell := range phi.Of[from:to] {
			copy(dst[k*actions:][:actions], whole[int(cell)*actions:])
		}
	})
}

// With returns a set of actions with those of a policy added.
func (s *Schedule) With(set Table, policy *Policy) Table {
	if set == nil {
		return nil
	}
	return s.Table(func(dst []float64, from, to int) {
		copy(dst, set(from, to))
		for state, actions := from, s.model.Actions; state < to; state++ {
			policy.Each(state, actions, func(pair int, _ float64) { dst[pair-from*actions] = 0 })
		}
	})
}
